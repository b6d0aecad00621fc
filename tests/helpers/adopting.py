"""A small course in git, which is not ours, and a course adopted from it."""

import json
import subprocess

from gradelab.authoring.scaffold import EXAMPLE
from gradelab.folders import write_files
from tests.helpers.commands import command, configure, edit

EARLY, LATE, OTHER = "errors", "spread", "medians"


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)


def commit(root):
    git(root, "init", "-q")
    git(root, "add", "--all", "--force")
    git(root, "commit", "-qm", "A change", "--allow-empty")


def notebook_path(root, lesson):
    return root / "source" / lesson / f"{lesson}.ipynb"


def cells(root, lesson):
    return json.loads(notebook_path(root, lesson).read_bytes())["cells"]


def texts(root, lesson):
    return ["".join(cell["source"]) for cell in cells(root, lesson)]


def change_cells(root, lesson, change):
    path = notebook_path(root, lesson)
    notebook = json.loads(path.read_bytes())
    change(notebook["cells"])
    path.write_text(json.dumps(notebook, indent=1))


def cell(text, kind="markdown"):
    outputs = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return {"cell_type": kind, "metadata": {}, "source": text, **outputs}


def add_cell(root, lesson, text, kind="markdown", at=1):
    change_cells(root, lesson, lambda cells: cells.insert(at, cell(text, kind)))


def source_course(root):
    """LATE is given an answer of EARLY as a helper. The course has had a class."""
    command(root.parent, "init", root)
    for lesson in (EARLY, LATE, OTHER):
        command(root, "new", lesson)
    notebook_path(root, EXAMPLE).unlink()
    with (root / "solutions" / f"{EARLY}.py").open("a") as solutions:
        solutions.write(
            "\n\ndef halve(x):\n    ### BEGIN SOLUTION\n    return x / 2\n    ### END SOLUTION\n"
        )
    add_cell(root, LATE, f"from solutions.{EARLY} import halve", "code")
    add_cell(root, LATE, f"![A plot](../{OTHER}/plot.png)\n\nFirst.\n\nSecond.\n\nThird.")
    edit(root / "deadlines.toml", "# percent_per_day", "percent_per_day")
    configure(
        root,
        f"c.Gradelab.order = {[EARLY, LATE, OTHER]}",
        "c.Gradelab.cpu_seconds = 7",
        "c.Gradelab.sandbox = False",
        f"c.Gradelab.line_hints = {{'{LATE}': False, '{OTHER}': False}}",
        "c.Gradelab.readable = [str(course / 'data'), 'submitted']",
        "c.Exchange.root = '/srv/their_exchange'",
        "c.CourseDirectory.student_id_exclude = 'their_student'",
        "c.CourseDirectory.ignore.append('*.bak')",
    )
    theirs = [
        "submitted/their_student/spread/a.txt",
        "grades.csv",
        "people.toml",
        "exchange/inbound/a.txt",
    ]
    write_files(root, dict.fromkeys([*theirs, "gradelab-records/a.txt"], b"# their_student"))
    shared = {"data/houses.csv": b"size\n1\n", f"source/{OTHER}/plot.png": b"\0one"}
    write_files(root, shared | {f"source/{LATE}/rows.csv": b"a\n1\n2\n3\n4\n5\n"})
    commit(root)
    return root
