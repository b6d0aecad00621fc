"""The autograder that an instructor uploads to Gradescope."""

import json
import shlex
import sys
from collections.abc import Collection
from dataclasses import replace
from importlib.metadata import version

from gradelab.authoring.bundle_parts import (
    STUDENT_SIDE,
    lesson_libraries,
    lines_file,
    package_files,
    zipped,
)
from gradelab.grading.spec import GradingSpec
from gradelab.platforms.gradescope import KIT_FILE, kit, not_graded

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

# The default container has 768 MB, of which the grader's own processes take up to half, and
# half a processor for ten minutes, which must also pay for the checks.
_CONTAINER_LIMITS = {"memory_mb": 384, "notebook_seconds": 120}
_CONTAINER_SECONDS = 560
_UNFINISHED = "Grading ran out of time or memory, or was stopped."

_SETUP = """\
#!/usr/bin/env bash
set -euo pipefail
export DEBIAN_FRONTEND=noninteractive UV_NO_CACHE=1 UV_PYTHON_INSTALL_DIR=/autograder/python
cd /autograder
apt-get update
apt-get install -y python3-venv libseccomp2
python3 -m venv installer
installer/bin/pip install uv
# The Python that the bundle was made with, for which the libraries' versions are known to exist.
installer/bin/uv venv --python {python} venv
installer/bin/uv pip install --compile-bytecode --python venv -r source/requirements.txt
venv/bin/python -m compileall -q source/lib
# Whatever is missing fails this build, and not the first submission.
PYTHONPATH=source/lib venv/bin/python -P -c \\
    'import gradelab.platforms.gradescope, gradelab.grading.closer_look, pyseccomp'
"""
_RUN = """\
#!/usr/bin/env bash
root=$(cd "$(dirname "$0")" && pwd)
[ -d "$root/source" ] || root=$(dirname "$root")
export PATH="$root/venv/bin:$PATH" PYTHONPATH="$root/source/lib"
# This stands unless grading gets far enough to replace it.
mkdir -p "$root/results"
printf '%s\\n' {unfinished} >"$root/results/results.json"
# Gradescope drops the results of a run that it has to stop itself.
timeout --kill-after 10 {seconds} python3 -P -m gradelab.platforms.gradescope "$root" ||
    echo "Grading ended with status $?." >&2
"""


def gradescope_bundle(spec: GradingSpec, line_hints: bool, chosen_limits: Collection[str]) -> bytes:
    """Holds the references and the hidden checks: it is for the instructor alone.

    `chosen_limits` are those that the course sets. They stay, and the container must fit them.
    """
    fitted = {name: most for name, most in _CONTAINER_LIMITS.items() if name not in chosen_limits}
    spec = replace(spec, limits=replace(spec.limits, **fitted))
    longer = max(1, spec.limits.notebook_seconds / _CONTAINER_LIMITS["notebook_seconds"])
    unfinished = shlex.quote(json.dumps(not_graded(_UNFINISHED)))
    run = _RUN.format(unfinished=unfinished, seconds=round(_CONTAINER_SECONDS * longer))
    setup = _SETUP.format(python=f"{sys.version_info.major}.{sys.version_info.minor}")
    files = {"setup.sh": setup.encode(), "run_autograder": run.encode()}
    files["requirements.txt"] = _requirements(spec)
    files[KIT_FILE] = kit(spec, line_hints)
    for folder, content in (
        ("lib", package_files(_GRADER_SIDE)),
        ("secrets", spec.secrets),
        ("support", spec.support),
    ):
        files |= {f"{folder}/{name}": text for name, text in content.items()}
    return zipped(files)


def _requirements(spec: GradingSpec) -> bytes:
    """References and hidden checks may import what the lesson does not."""
    libraries = lesson_libraries(replace(spec, support=spec.support | spec.secrets))
    # A registry has no local versions, such as 2.1.0+cpu.
    return lines_file(
        f"{name}=={version(name).partition('+')[0]}"
        for name in sorted({*_GRADER_NEEDS, *libraries})
    )
