"""A group hands in once and is marked once, and each member gets the grade and the feedback."""

import csv
import json
import zipfile

from nbgrader.utils import notebook_hash

from gradelab.authoring.scaffold import EXAMPLE
from tests.helpers.class_lists import CANVAS, folders, roster, saved, worksheet
from tests.helpers.commands import command, grade
from tests.helpers.gradebook import mark_by_hand, stored
from tests.helpers.handing_in import collect, listing, put_in_exchange, set_deadline, work
from tests.helpers.starter_course import ESSAY, NOTEBOOK, exported, gradebook, hand_in


def group(root, *members, status=0):
    rows = "".join(f"{s},{'Pair' if s in members else ''}\n" for s in ("ada", "ben", "cy"))
    return roster(root, f"login,group\n{rows}", "--groups", EXAMPLE, status=status)


def in_gradebook(root):
    with gradebook(root) as book:
        found = book.assignment_submissions(EXAMPLE)
        return {s.student_id: s.score - s.late_submission_penalty for s in found}


def filled(root, sheet, column):
    command(root, "export", EXAMPLE, "--sheet", saved(root, sheet), "-o", "filled.csv")
    return [row[column] for row in csv.reader((root / "filled.csv").read_text().splitlines())]


def test_each_member_gets_the_grade_with_their_own_lateness(root):
    roster(root, CANVAS)
    group(root, "ada", "ben")
    hand_in(root, "ben", {NOTEBOOK: work(root, "Ours.")}, "2027-02-02 10:00:00 UTC")
    set_deadline(root, "2027-02-01")
    with (root / "deadlines.toml").open("a") as rules:
        rules.write('extensions = { canvas_1000 = "2027-02-03" }\n')
    graded = grade(root, assignment=EXAMPLE)
    assert [(s, g["score"], g.get("handed_in_by")) for s, g in graded.items()] == [
        ("ada", 3, "ben"),
        ("ben", 3, "ben"),
        ("cy", None, None),
    ]
    mark_by_hand(root, "ben", ESSAY, 1, comment="Well put.")
    assert exported(root) == {"ada": ("graded", 4), "ben": ("graded", 3.6), "cy": ("missing", None)}
    assert filled(root, CANVAS.replace("ps01", EXAMPLE), -1)[2:] == ["4", "3.6", ""]
    assert command(root, "explain", EXAMPLE, "ada").stdout.startswith("ada: 3")
    command(root, "feedback", EXAMPLE)
    pages = [
        (root / "feedback" / s / EXAMPLE / f"{EXAMPLE}.html").read_text() for s in ("ada", "ben")
    ]
    assert all("Well put." in page and "Ours." in page for page in pages)
    assert ["Late penalty" in page for page in pages] == [False, True]

    command(root, "grade", EXAMPLE, "--student", "ada")
    assert in_gradebook(root) == {"ada": 4, "ben": 3.6}

    group(root, "ben", "cy")
    assert exported(root) == {
        "ada": ("missing", None),
        "ben": ("graded", 3.6),
        "cy": ("graded", 3.6),
    }
    assert in_gradebook(root) == {"ben": 3.6, "cy": 3.6}
    assert not (root / "feedback" / "ada" / EXAMPLE).exists()


def test_the_latest_counts_and_the_rest_keep_their_marks(root):
    hand_in(root, "ada", {NOTEBOOK: work(root, "Later.")}, "2027-02-01 11:00:00 UTC")
    hand_in(root, "ben", {NOTEBOOK: work(root, "First.", right=False)}, "2027-02-01 10:00:00 UTC")
    hand_in(root, "cy", {NOTEBOOK: work(root, "Later.")}, "2027-02-01 12:00:00 UTC")
    command(root, "grade", EXAMPLE)
    mark_by_hand(root, "ada", ESSAY, 1)
    mark_by_hand(root, "ben", ESSAY, 0.5)
    group(root, "ada", "ben", "cy")
    assert set(exported(root).values()) == {("graded", 4)}
    assert [row["student"] for row in listing(root, "ben") if row["counts"]] == ["cy"]
    assert [path.parent.name for path in root.glob("autograded/*/*")] == ["cy"]

    command(root, "attempts", EXAMPLE, "ben", "--choose", 1)
    command(root, "grade", EXAMPLE)
    assert set(exported(root).values()) == {("graded", 0.5)}
    assert "Attempt 1 of cy counts" in command(root, "attempts", EXAMPLE, "ben", "--latest").stdout
    group(root)
    command(root, "grade", EXAMPLE)
    assert in_gradebook(root) == {"ada": 4, "ben": 0.5, "cy": 4}
    assert stored(root)["ben"]["why_square"] is None


def test_a_download_under_the_groups_name_reaches_each_member(root):
    sheet = worksheet((1, "Ada Example", "ada"), (2, "Ben Sample", "ben"), (3, "Cy Case", "cy"))
    roster(root, sheet, "--assignment", EXAMPLE)
    group(root, "ada", "ben")
    collect(root, {f"Pair_3_assignsubmission_file/{NOTEBOOK}": work(root)})
    assert folders(root) == ["ada"]
    command(root, "grade", EXAMPLE)
    assert filled(root, sheet, 4)[1:] == ["3", "3", ""]
    command(root, "feedback", EXAMPLE, "--zip")
    with zipfile.ZipFile(root / "reports" / f"{EXAMPLE}-feedback.zip") as upload:
        assert [name.partition("_assign")[0] for name in upload.namelist()] == [
            "Pair_3",
            "Ben Sample_2",
        ]


def test_a_member_whose_work_was_replaced_fetches_the_groups_page(root, caplog):
    roster(root, CANVAS)
    with (root / "people.toml").open("a") as people:
        people.write('\n[groups."*"]\nTrio = ["ada", "canvas_1001", "cy"]\n')
    for student, essay in (("0041", "A draft."), ("ben", "The final one.")):
        folder = put_in_exchange(root, student, work(root, essay))
        (folder / "submission_secret.txt").write_text(f"secret of {student}")
    for step in ("collect", "grade", "feedback"):
        command(root, step, EXAMPLE)
    asked = notebook_hash(secret="secret of 0041", notebook_id=EXAMPLE)
    [page] = root.glob(f"exchange/*/feedback/{asked}.html")
    assert "The final one." in page.read_text()
    assert "Ada Example" in page.read_text()
    assert caplog.text.strip().endswith(": cy")


def test_a_mark_on_any_members_row_is_the_groups(root, caplog):
    def grades(status=0):
        return set(exported(root, status=status).values()) - {("missing", None)}

    group(root, "ada", "ben")
    hand_in(root, "ben", {NOTEBOOK: work(root, "Ours.")})
    command(root, "grade", EXAMPLE)
    mark_by_hand(root, "ada", ESSAY, 1, comment="Well put.")
    assert grades(status=1) == {("stale", None)}
    command(root, "grade", EXAMPLE)
    assert grades() == {("graded", 4)}

    mark_by_hand(root, "ada", ESSAY, 0.5, extra=2)
    command(root, "grade", EXAMPLE)
    assert "manual score 0.5 in place of 1.0" in caplog.text
    assert in_gradebook(root) == {"ada": 5.5, "ben": 5.5}

    mark_by_hand(root, "ada", ESSAY, 0.25, comment="Too short.")
    mark_by_hand(root, "ben", ESSAY, 0.75, comment="Nearly.")
    command(root, "grade", EXAMPLE)
    assert "0.75 as ben's, and 0.25 as ada's" in caplog.text
    assert grades() == {("unmarked", None)}
    mark_by_hand(root, "ada", ESSAY, 0.75)
    command(root, "grade", EXAMPLE)
    assert grades() == {("graded", 3.75)}
    command(root, "feedback", EXAMPLE)
    page = (root / "feedback" / "ben" / EXAMPLE / f"{EXAMPLE}.html").read_text()
    assert "Too short." in page
    assert "Nearly." in page


def test_a_member_gets_the_page_by_handing_in_what_was_released(root):
    group(root, "ada", "ben", "cy")
    put_in_exchange(root, "ben", work(root, "Ours."))
    for step in ("collect", "grade"):
        command(root, step, EXAMPLE)
    mark_by_hand(root, "ben", ESSAY, 1)
    command(root, "feedback", EXAMPLE)
    resaved = json.dumps(json.loads((root / "release" / EXAMPLE / NOTEBOOK).read_bytes()))
    folder = put_in_exchange(root, "ada", resaved.encode())
    (folder / "submission_secret.txt").write_text("secret")
    command(root, "collect", EXAMPLE)
    assert f"Next: gradelab feedback {EXAMPLE}" in command(root, "status").stdout
    command(root, "feedback", EXAMPLE)
    asked = notebook_hash(secret="secret", notebook_id=EXAMPLE)
    assert "Ours." in next(root.glob(f"exchange/*/feedback/{asked}.html")).read_text()
    assert set(exported(root).values()) == {("graded", 4)}

    put_in_exchange(root, "cy", work(root, "An old draft.", right=False))
    said = command(root, "collect", EXAMPLE, status=1).stdout
    assert f"gradelab attempts {EXAMPLE} ben --choose 1" in said


def test_a_list_of_groups_does_not_suggest_dropping_the_rest(root):
    roster(root, CANVAS)
    assert "--drop" not in roster(root, "login,group\nada,Pair\nben,Pair\n", "--groups", EXAMPLE)
