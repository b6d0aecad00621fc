"""A zip that works where gradelab is not installed: on a student's laptop."""

from gradelab.authoring.build import Release
from gradelab.authoring.bundle_parts import lines_file, student_libraries, student_package, zipped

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
