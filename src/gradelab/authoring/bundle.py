"""Zip files that work where gradelab is not installed: on a student's laptop."""

import io
import zipfile
from collections.abc import Iterable, Mapping
from importlib.metadata import packages_distributions
from pathlib import Path

import gradelab
from gradelab.authoring.build import Release
from gradelab.course.files import read_folder
from gradelab.grading.spec import GradingSpec
from gradelab.notebooks.code import imported

# Both bundles also carry the package's top-level modules, which every layer may import.
STUDENT_SIDE = (
    "model/",
    "values/",
    "notebooks/",
    "runner/",
    "checks/",
    "diagnosis/",
    "suspects/",
    "student/",
)

_INSTRUCTIONS = """\
1. In this folder, with Python 3.11 or later:  pip install -r requirements.txt
2. Open the notebook in any editor that runs notebooks, and work through it.
3. Save it, and run in this folder:  pytest
4. Hand in {work}.
"""


def student_bundle(release: Release) -> bytes:
    needs = dict.fromkeys(["numpy", "pytest>=8.4", "ipython", *lesson_libraries(release.spec)])
    work = " and ".join(["the notebook", *release.spec.module_stubs])
    files = {
        "README.txt": _INSTRUCTIONS.format(work=work).encode(),
        "requirements.txt": lines_file(needs),
    }
    package = {n: text for n, text in package_files(STUDENT_SIDE).items() if "/confined/" not in n}
    files |= release.files | package
    return zipped({f"{release.spec.assignment}/{name}": text for name, text in files.items()})


def package_files(parts: tuple[str, ...]) -> dict[str, bytes]:
    files = read_folder(Path(gradelab.__file__).parent, [])
    return {
        f"gradelab/{name}": text
        for name, text in files.items()
        if name.startswith(parts) or ("/" not in name and name != "api.py")
    }


def lesson_libraries(spec: GradingSpec) -> list[str]:
    code = [s.source for t in spec.templates for s in t.cells if s.kind == "code"]
    code += [
        text.decode(errors="replace") for name, text in spec.support.items() if name.endswith(".py")
    ]
    providers = packages_distributions()
    modules = {name.partition(".")[0] for name in imported(code)} - {"gradelab"}
    return sorted({providers[module][0].lower() for module in modules if module in providers})


def lines_file(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if files[name].startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, files[name], zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
