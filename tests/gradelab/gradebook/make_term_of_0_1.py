"""Made term_of_0_1.tar.gz. Run it with the Python of gradelab 0.1 (commit bfddfbb).

Put the repository on PYTHONPATH.
The course has one assignment with pytest checks and one with assert cells.
"""

import os
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

from gradelab.course.classroom import with_answers
from nbgrader.api import Gradebook

from tests.helpers import plain_course

CHECKED, PLAIN = "ps01_example", "ps1"
DEADLINES = f"""\
timezone = "America/New_York"
percent_per_day = 10
[{CHECKED}]
due = "2027-02-01 12:00"
extensions = {{ extended = "2027-02-05" }}
[{PLAIN}]
due = "2027-02-01 12:00"
"""
LATE = "2027-02-02 08:00:00 -0500"
RIGHT = {
    "mean_squared_error": "def mean_squared_error(y, p):\n    return np.mean((p - y) ** 2)",
    "typical_error": "def typical_error(y, p):\n    return mean_squared_error(y, p) ** 0.5",
    "why_square": "They would cancel.",
}
WRONG = {"mean_squared_error": "def mean_squared_error(y, p):\n    return np.sum((p - y) ** 2)"}

root = Path(tempfile.mkdtemp()) / "course"
os.environ["PATH"] = f"{Path(sys.executable).parent}:{os.defpath}"
os.environ["JUPYTER_DATA_DIR"] = str(root.parent / "jupyter")


def run(*command, folder=root):
    subprocess.run(command, cwd=folder, check=False)


def work(name, answers):
    released = (root / "release" / name).glob("*.ipynb")
    return {path.name: with_answers(path.read_bytes(), answers) for path in released}


def hand_in(student, name, files, time="2027-01-31 12:00:00 UTC"):
    (folder := root / "submitted" / student / name).mkdir(parents=True)
    for file, content in (files | {"timestamp.txt": time.encode()}).items():
        (folder / file).write_bytes(content)


run("gradelab", "init", "course", folder=root.parent)
starter = (root / "nbgrader_config.py").read_text()
plain_course.write_plain_course(root)
(root / "nbgrader_config.py").write_text(
    starter + plain_course.CONFIG.replace('"plain"', '"course"') + "c.Gradelab.memory_mb = 1500\n"
)
(root / "deadlines.toml").write_text(DEADLINES)
for name in (CHECKED, PLAIN):
    run("gradelab", "release", name)
run("gradelab", "bundle", CHECKED)

with zipfile.ZipFile(root.parent / "canvas.zip", "w") as archive:
    for prefix in ("lovelaceada_1_11", "bo_LATE_2_12"):
        [(file, content)] = work(CHECKED, RIGHT).items()
        archive.writestr(f"{prefix}_{file}", content)
run("gradelab", "collect", CHECKED, root.parent / "canvas.zip")
hand_in("wrong", CHECKED, work(CHECKED, RIGHT | WRONG))
hand_in("late", CHECKED, work(CHECKED, RIGHT), LATE)
hand_in("extended", CHECKED, work(CHECKED, RIGHT), LATE)
hand_in("waiting", CHECKED, work(CHECKED, RIGHT))
hand_in("scan", CHECKED, {"scan.pdf": b"%PDF"})
own = {"mine.py": b"DONE = True"}
hand_in("late", PLAIN, work(PLAIN, plain_course.RIGHT) | own, LATE)
hand_in("extended", PLAIN, work(PLAIN, plain_course.RIGHT) | own, LATE)
hand_in("wrong", PLAIN, work(PLAIN, plain_course.RIGHT | {"total": "total = 0"}) | own)
for name in (CHECKED, PLAIN):
    run("gradelab", "grade", name)

with Gradebook(f"sqlite:///{root}/gradebook.db", "course") as gradebook:
    marks = [(s, CHECKED, CHECKED, "why_square") for s in ("canvas_1", "canvas_2")]
    for student in ("wrong", "late", "extended"):
        marks += [(student, CHECKED, CHECKED, "why_square")]
        marks += [(student, PLAIN, "first", cell) for cell in ("why", "tidy")]
    for student, name, notebook, cell in marks:
        grade = gradebook.find_grade(cell, notebook, name, student)
        grade.manual_score, grade.needs_manual_grade = 0.5, False
        gradebook.find_comment(cell, notebook, name, student).manual_comment = "Well put."
    gradebook.find_grade("test_typical_error", CHECKED, CHECKED, "late").extra_credit = 0.25
    gradebook.db.commit()
for name in (CHECKED, PLAIN):
    run("gradelab", "export", name, "--output", f"{name}_by_0_1.csv")


def anonymous(entry):
    entry.uname = entry.gname = ""
    return None if "__pycache__" in entry.name else entry


with tarfile.open(Path(__file__).with_name("term_of_0_1.tar.gz"), "w:gz") as archive:
    archive.add(root, "course", filter=anonymous)
