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
ONCE

1. Install Python 3.11 or later from python.org, unless you have it.
   On Debian or Ubuntu, run instead:  sudo apt install python3-venv
2. Unpack the whole zip (on Windows: Extract All), and open a terminal in the folder of this file.
   Windows: type cmd into the folder's address bar, and press Enter.
   macOS:   in Terminal, type cd and a space, drag the folder in, and press Enter.
3. Run these, one at a time.

   Windows:
       py -m venv .venv
       .venv\\Scripts\\activate
       python -m pip install -r requirements.txt

   macOS and Linux:
       python3 -m venv .venv
       source .venv/bin/activate
       python -m pip install -r requirements.txt

EACH TIME

4. In a terminal in this folder, run the "activate" line above, and then:

       jupyter lab {notebook}

   The notebook opens in your browser; if not, open the address that is printed.
   Leave the terminal open, and run the cells from the top.

BEFORE YOU HAND IN

5. Save your work. Then run %pytest in a new cell or, in an activated terminal in this folder:

       pytest

6. Hand in {work}. Leave out the folder .venv.

IN GOOGLE COLAB, IN PLACE OF STEPS 1 TO 4

Open the notebook with File > Upload notebook, and drag the zip into the Files pane. Run this in
a new cell at the top. Colab deletes the files when a session ends, so download any that you edit,
and do both steps again in the next session.

       !unzip -qn "{assignment}.zip"
       %cd "{assignment}"
"""


def student_bundle(release: Release) -> bytes:
    spec = release.spec
    instructions = _INSTRUCTIONS.format(
        assignment=spec.assignment,
        notebook=f'"{spec.templates[0].name}.ipynb"',
        work=" and ".join([*(f"{t.name}.ipynb" for t in spec.templates), *spec.students_own]),
    )
    needs = lines_file(["jupyterlab", "ipykernel", *student_libraries(release).values()])
    files = release.files | student_package()
    # The instructor's own README and requirements stay, and ours are added.
    for name, text in (("README.txt", instructions.encode()), ("requirements.txt", needs)):
        files[name] = text + b"\n" + files[name] if name in files else text
    return zipped({f"{spec.assignment}/{name}": text for name, text in files.items()})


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
