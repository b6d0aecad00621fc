"""A term from the class list to the totals, which are worked out by hand below."""

import shutil
from datetime import timedelta

from gradelab import api
from gradelab.demo.classroom import with_answers
from tests.gradelab.teaching.three_assignments import (
    DUE,
    FIRST,
    SECOND,
    THIRD,
    built,
    column,
    exported_term,
    mark_essay,
    penalties_in_gradebook,
    set_rules,
)
from tests.helpers.class_lists import roster
from tests.helpers.commands import command, edit
from tests.helpers.handing_in import download, work

BLANK = "def typical_error(y, predictions):\n    raise NotImplementedError"
ONLY_SMALL = (
    "def typical_error(y, predictions):\n"
    "    return mean_squared_error(y, predictions) ** 0.5 if len(y) < 20 else -1"
)
CLASS = "login,name,student id\nada,Ada Example,0001\nben,Ben Sample,0002\ncy,=Cy Trial,0003\n"
CLASS += "eve,Eve Absent,0005\n"


def next_step(root, name):
    lines = command(root, "status").stdout.splitlines()
    return next(line.split()[3] for line in lines if line.startswith(name))


def run_assignment(root, name, handed_in):
    """Each student has hours past the due time, a second answer, and a mark for the essay."""
    files = {}
    for student, (hours, answer, _) in handed_in.items():
        time = DUE[name] + timedelta(hours=hours)
        notebook = work(root, f"The words of {student}.", assignment=name)
        files[f"{name}_{student}_attempt_{time:%Y-%m-%d-%H-%M-%S}_{name}.ipynb"] = with_answers(
            notebook, {"typical_error": answer} if answer else {}
        )
    command(root, "collect", name, download(root, files))
    assert next_step(root, name) == "grade"
    command(root, "grade", name)
    assert next_step(root, name) == "mark"
    for student, (*_, mark) in handed_in.items():
        mark_essay(root, student, name, mark)


def test_a_term_adds_up_to_the_totals_worked_out_by_hand(tmp_path):
    root = shutil.copytree(built(), tmp_path / "course")
    roster(root, CLASS)
    roster(root, "login,group\nada,Pair 1\nben,Pair 1\n", "--groups", SECOND)
    set_rules(
        root,
        "percent_per_day = 10\nslip_days = 2\ndrop_lowest = 1",
        **{
            FIRST: 'excused = ["0042"]',
            SECOND: f'weight = 3\n[{SECOND}.extensions]\n"0042" = "2025-02-12"',
            THIRD: "weight = 2",
        },
    )
    run_assignment(root, FIRST, {"ada": (20, "", 1), "ben": (0, BLANK, 0), "cy": (-5, BLANK, 0)})
    roster(root, CLASS + "dee,Dee Late,0042\n")
    run_assignment(root, SECOND, {"ben": (30, "", 0.5), "cy": (0, BLANK, 0.5), "dee": (96, "", 0)})
    midway = exported_term(root, status=1)
    assert set(column(midway, "total").values()) == {""}
    assert set(column(midway, f"{THIRD}_status").values()) == {"not_collected"}
    assert (midway["ada"]["status"], midway["ada"]["so_far"]) == ("provisional", "100.0")

    third = {"ada": (0, "", 0), "ben": (1, "", 1), "cy": (0, ONLY_SMALL, 1), "dee": (0, BLANK, 0)}
    run_assignment(root, THIRD, third)
    assert float(exported_term(root)["cy"][THIRD]) < 4
    edit(root / "tests" / "assignments" / THIRD / "test_hidden.py", "[3, 20]", "[3, 10]")
    stale = exported_term(root, status=1)["cy"]
    assert (stale["total"], stale[THIRD], stale[f"{THIRD}_status"]) == ("", "", "stale")
    command(root, "grade", THIRD)

    rows = exported_term(root)
    found = {s: [row[k] for k in (FIRST, SECOND, THIRD, "slip_days")] for s, row in rows.items()}
    assert found == {
        # One slip day, then the pair is two days late: one slip day more, and 10% off 3.5.
        "ada": ["4.0", "3.15", "3.0", "2"],
        # Both slip days go on the pair's work, so an hour late then costs 10% of 4.
        "ben": ["2.0", "3.5", "3.6", "2"],
        "cy": ["2.0", "2.5", "4.0", "0"],
        # Joined late: excused from the first, and within an extension for the second.
        "dee": ["", "3.0", "2.0", "0"],
        "eve": ["0.0", "0.0", "0.0", "0"],
    }
    assert {s: (row["status"], row["total"], row["dropped"]) for s, row in rows.items()} == {
        "ada": ("final", "84.0625", THIRD),  # (1 * 4 + 3 * 3.15) / (4 * 4)
        "ben": ("final", "88.5", FIRST),  # (3 * 3.5 + 2 * 3.6) / (5 * 4)
        "cy": ("final", "83.3333", SECOND),  # (1 * 2 + 2 * 4) / (3 * 4); the lowest gives 77.5
        "dee": ("final", "75.0", THIRD),  # 3 / 4
        "eve": ("final", "0.0", ""),
    }
    assert rows["cy"]["name"] == "'=Cy Trial"
    scripted = api.read_term(course=root)
    assert {s: str(grade.total) for s, grade in scripted.items()} == column(rows, "total")
    assert scripted["dee"].entries[FIRST].status is api.TermState.EXCUSED

    command(root, "grade", SECOND)  # The gradebook's penalty follows the marks given since.
    assert penalties_in_gradebook(root) == {("ada", SECOND): 0.35, ("ben", THIRD): 0.4}
    for name in (FIRST, SECOND, THIRD):
        assert f"Next: gradelab feedback {name}" in command(root, "status").stdout
        command(root, "feedback", name)
    page = (root / "feedback" / "ada" / SECOND / f"{SECOND}.html").read_text()
    assert "Slip days: 1 spent on this assignment, 0 left" in page
    assert "−0.35" in page
    assert command(root, "status").stdout.endswith("Next: gradelab export\n")
