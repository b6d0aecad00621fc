"""The autograder that an instructor uploads to Gradescope."""

from importlib.metadata import version

from gradelab.authoring.bundle import (
    STUDENT_SIDE,
    lesson_libraries,
    lines_file,
    package_files,
    zipped,
)
from gradelab.grading.spec import GradingSpec
from gradelab.platforms.gradescope import KIT_FILE, kit

_GRADER_SIDE = (*STUDENT_SIDE, "grading/", "course/", "platforms/")
_GRADER_NEEDS = (
    "ipython",
    "markdown-it-py",
    "msgspec",
    "nh3",
    "numpy",
    "psutil",
    "py-landlock",
    "pyseccomp",
    "pytest",
)

_SETUP = """\
#!/usr/bin/env bash
set -euo pipefail
apt-get update
apt-get install -y python3-venv libseccomp2
# The base image's own Python may be older than 3.11.
python3 -m venv /autograder/installer
/autograder/installer/bin/pip install uv
/autograder/installer/bin/uv venv --python '>=3.11' /autograder/venv
/autograder/installer/bin/uv pip install --compile-bytecode --python /autograder/venv \\
    -r /autograder/source/requirements.txt
"""
_RUN = """\
#!/usr/bin/env bash
set -euo pipefail
root=$(cd "$(dirname "$0")" && pwd)
[ -d "$root/source" ] || root=$(dirname "$root")
export PATH="$root/venv/bin:$PATH" PYTHONPATH="$root/source/lib"
exec python3 -P -m gradelab.platforms.gradescope "$root"
"""


def gradescope_bundle(spec: GradingSpec, line_hints: bool) -> bytes:
    """Holds the references and the hidden checks: it is for the instructor alone."""
    needs = sorted({*_GRADER_NEEDS, *lesson_libraries(spec)})
    files = {"setup.sh": _SETUP.encode(), "run_autograder": _RUN.encode()}
    files["requirements.txt"] = lines_file(f"{name}=={version(name)}" for name in needs)
    files[KIT_FILE] = kit(spec, line_hints)
    for folder, content in (
        ("lib", package_files(_GRADER_SIDE)),
        ("secrets", spec.secrets),
        ("support", spec.support),
    ):
        files |= {f"{folder}/{name}": text for name, text in content.items()}
    return zipped(files)
