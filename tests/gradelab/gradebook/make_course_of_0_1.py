"""Made course_of_0_1.tar.gz. Run it with the Python of gradelab 0.1 (commit bfddfbb)."""

import os
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

from gradelab.course.classroom import with_answers
from nbgrader.api import Gradebook

NAME = "ps01_example"
BIN = Path(sys.executable).parent
root = Path(tempfile.mkdtemp()) / "course"
os.environ |= {"PATH": f"{BIN}:{os.defpath}", "JUPYTER_DATA_DIR": str(root.parent / "jupyter")}


def run(*command, folder=root):
    subprocess.run(command, cwd=folder, check=False)


def work(essay):
    answers = {
        "mean_squared_error": "def mean_squared_error(y, p):\n    return np.mean((p - y) ** 2)",
        "typical_error": "def typical_error(y, p):\n    return mean_squared_error(y, p) ** 0.5",
        "why_square": essay,
    }
    return with_answers((root / "release" / NAME / f"{NAME}.ipynb").read_bytes(), answers)


def collect(essays):
    with zipfile.ZipFile(root / "canvas.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for prefix, essay in essays.items():
            archive.writestr(f"{prefix}_{NAME}.ipynb", work(essay))
    run("gradelab", "collect", NAME, "canvas.zip")
    run("gradelab", "grade", NAME)


run("gradelab", "init", "course", folder=root.parent)
(root / "deadlines.toml").write_text(
    f'timezone = "UTC"\npercent_per_day = 10\n[{NAME}]\ndue = "2099-01-01"\n'
)
run("gradelab", "release", NAME)
(root / NAME).mkdir()
(root / NAME / f"{NAME}.ipynb").write_bytes(work("Through the exchange."))
run("nbgrader", "submit", NAME, "--student=eve")
run("rm", "-r", NAME)
run("gradelab", "collect", NAME)
essays = {"ada_1_11": "On time.", "bo_LATE_2_12": "Late.", "cy_3_13": "First.", "di_4_14": "Slip."}
collect(essays)
(root / "submitted" / "canvas_4" / NAME / f"{NAME}.ipynb").write_bytes(work("Repaired by hand."))
run("gradelab", "grade", NAME)
with Gradebook(f"sqlite:///{root}/gradebook.db", "course") as gradebook:
    for student in gradebook.students:
        grade = gradebook.find_grade("why_square", NAME, NAME, student.id)
        grade.manual_score, grade.needs_manual_grade = 0.5, False
    gradebook.db.commit()
del essays["cy_3_13"]
collect(essays | {"cy_3_23": "Handed in again after marking."})
run("gradelab", "export", NAME, "--output", "exported_by_0_1.csv")


def anonymous(entry):
    entry.uname = entry.gname = ""
    return None if "__pycache__" in entry.name else entry


with tarfile.open(Path(__file__).with_name("course_of_0_1.tar.gz"), "w:gz") as archive:
    archive.add(root, "course", filter=anonymous)
