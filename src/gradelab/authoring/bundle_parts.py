"""What the kinds of bundle share: the copy of gradelab, the libraries, and the zip."""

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

# Every bundle also carries the package's top-level modules, which every layer may import.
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


def student_package() -> dict[str, bytes]:
    return {n: text for n, text in package_files(STUDENT_SIDE).items() if "/confined/" not in n}


def student_libraries(release: Release) -> dict[str, str]:
    """What to ask pip for, by the name that is imported."""
    checks = {"numpy": "numpy", "pytest": "pytest>=8.4"} if release.spec.exercises else {}
    return _libraries(release.spec, release.files) | checks


def package_files(parts: tuple[str, ...]) -> dict[str, bytes]:
    files = read_folder(Path(gradelab.__file__).parent, [])
    return {
        f"gradelab/{name}": text
        for name, text in files.items()
        if name.startswith(parts) or ("/" not in name and name != "api.py")
    }


def lesson_libraries(spec: GradingSpec) -> list[str]:
    return sorted(set(_libraries(spec, spec.support).values()))


def _libraries(spec: GradingSpec, files: Mapping[str, bytes]) -> dict[str, str]:
    code = [s.source for t in spec.templates for s in t.cells if s.kind == "code"]
    code += [text.decode(errors="replace") for name, text in files.items() if name.endswith(".py")]
    providers = packages_distributions()
    own = {"gradelab", *(name.partition("/")[0].removesuffix(".py") for name in files)}
    modules = {name.partition(".")[0] for name in imported(code)} - own
    return {module: providers[module][0].lower() for module in sorted(modules & providers.keys())}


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
