"""Zip files that work where gradelab is not installed: on a student's laptop, or on Gradescope."""

import io
import zipfile
from collections.abc import Iterable, Mapping
from importlib.metadata import packages_distributions, version
from pathlib import Path

import gradelab
from gradelab.authoring.build import Release
from gradelab.course.files import read_folder
from gradelab.grading.spec import GradingSpec
from gradelab.notebooks.code import imported
from gradelab.platforms.gradescope import KIT_FILE, kit

# Both bundles also carry the package's top-level modules, which every layer may import.
_STUDENT_SIDE = (
    "model/",
    "values/",
    "notebooks/",
    "runner/",
    "checks/",
    "diagnosis/",
    "suspects/",
    "student/",
)
_GRADER_SIDE = (*_STUDENT_SIDE, "grading/", "course/", "platforms/")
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

_INSTRUCTIONS = """\
1. In this folder, with Python 3.11 or later:  pip install -r requirements.txt
2. Open the notebook in any editor that runs notebooks, and work through it.
3. Save it, and run in this folder:  pytest
4. Hand in {work}.
"""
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


def student_bundle(release: Release) -> bytes:
    needs = dict.fromkeys(["numpy", "pytest>=8.4", "ipython", *_lesson_libraries(release.spec)])
    work = " and ".join(["the notebook", *release.spec.module_stubs])
    files = {
        "README.txt": _INSTRUCTIONS.format(work=work).encode(),
        "requirements.txt": _lines(needs),
    }
    package = {n: text for n, text in _package(_STUDENT_SIDE).items() if "/confined/" not in n}
    files |= release.files | package
    return _zipped({f"{release.spec.assignment}/{name}": text for name, text in files.items()})


def gradescope_bundle(spec: GradingSpec, line_hints: bool) -> bytes:
    """Holds the references and the hidden checks: it is for the instructor alone."""
    needs = sorted({*_GRADER_NEEDS, *_lesson_libraries(spec)})
    files = {"setup.sh": _SETUP.encode(), "run_autograder": _RUN.encode()}
    files["requirements.txt"] = _lines(f"{name}=={version(name)}" for name in needs)
    files[KIT_FILE] = kit(spec, line_hints)
    for folder, content in (
        ("lib", _package(_GRADER_SIDE)),
        ("secrets", spec.secrets),
        ("support", spec.support),
    ):
        files |= {f"{folder}/{name}": text for name, text in content.items()}
    return _zipped(files)


def _package(parts: tuple[str, ...]) -> dict[str, bytes]:
    files = read_folder(Path(gradelab.__file__).parent, [])
    return {
        f"gradelab/{name}": text
        for name, text in files.items()
        if name.startswith(parts) or ("/" not in name and name != "api.py")
    }


def _lesson_libraries(spec: GradingSpec) -> list[str]:
    code = [s.source for t in spec.templates for s in t.cells if s.kind == "code"]
    code += [
        text.decode(errors="replace") for name, text in spec.support.items() if name.endswith(".py")
    ]
    providers = packages_distributions()
    modules = {name.partition(".")[0] for name in imported(code)} - {"gradelab"}
    return sorted({providers[module][0].lower() for module in modules if module in providers})


def _lines(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if files[name].startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, files[name], zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
