"""The gradebook follows the files: deadlines, late plugins, and work that is taken away."""

import shutil
from datetime import datetime

import pytest

from gradelab.authoring.scaffold import EXAMPLE
from tests.helpers.commands import command, configure, edit, gradelab, run
from tests.helpers.gradebook import mark_by_hand
from tests.helpers.handing_in import kept_bytes, put_in_exchange, submitted
from tests.helpers.starter_course import (
    ESSAY,
    NOTEBOOK,
    exported,
    gradebook,
    hand_in,
    nbgrader_exported,
    new_course,
    solved,
)

RULES = 'timezone = "UTC"\npercent_per_day = 10\n'
DUE = f'[{EXAMPLE}]\ndue = "2027-02-01 12:00"\n'
EXTENSION = f'[{EXAMPLE}.extensions]\nada = "2027-02-03 12:00"\n'
LATE_PLUGIN = """\
from nbgrader.plugins import BasePlugin

class SubMarks(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return 0.5
"""


@pytest.fixture(scope="module")
def graded_course(tmp_path_factory):
    root = new_course(tmp_path_factory.mktemp("truth") / "course")
    for student in ("ada", "bo"):
        hand_in(root, student, time="2027-02-02 08:00:00 UTC")
    command(root, "grade", EXAMPLE)
    return root


@pytest.fixture
def course(graded_course, tmp_path):
    return shutil.copytree(graded_course, tmp_path / "course")


def scores(course):
    return {student: score for student, (_, score) in exported(course).items()}


def set_due_in_formgrader(course, time):
    with gradebook(course) as book:
        book.update_or_create_assignment(EXAMPLE, duedate=time)


def test_extensions_follow_a_due_date_from_formgrader(course, caplog):
    (course / "deadlines.toml").write_text(RULES + EXTENSION)
    assert scores(course) == {"ada": 3, "bo": 3}
    assert "nobody is late" in caplog.text
    for due, bo in (("2027-02-01 12:00", 2.7), ("2027-01-30 12:00", 2.1), (None, 3)):
        set_due_in_formgrader(course, due)
        assert scores(course) == {"ada": 3, "bo": bo}


def test_an_extension_never_shortens_the_time(course):
    (course / "deadlines.toml").write_text(RULES + EXTENSION.replace("02-03", "01-20"))
    set_due_in_formgrader(course, "2027-02-10 12:00")
    assert scores(course) == {"ada": 3, "bo": 3}


@pytest.mark.parametrize("moved_to", ["2027-03-01 12:00", None])
def test_the_file_decides_and_says_so(course, caplog, moved_to):
    (course / "deadlines.toml").write_text(RULES + DUE)
    assert scores(course)["bo"] == 2.7
    edit(course / "deadlines.toml", "02-01", "01-31")
    assert scores(course)["bo"] == 2.4
    command(course, "grade", EXAMPLE)
    assert not caplog.text
    set_due_in_formgrader(course, moved_to)
    assert scores(course)["bo"] == 2.4
    assert f"deadlines.toml decides when {EXAMPLE} is due: 2027-01-31 12:00 UTC" in caplog.text


@pytest.mark.parametrize("left", [RULES + DUE, RULES, None])
def test_an_extension_goes_with_its_line_its_section_or_the_file(course, left):
    (course / "deadlines.toml").write_text(RULES + DUE + EXTENSION)
    assert scores(course) == {"ada": 3, "bo": 2.7}
    command(course, "grade", EXAMPLE)
    (course / "deadlines.toml").unlink()
    if left:
        (course / "deadlines.toml").write_text(left)
    assert scores(course) == dict.fromkeys(("ada", "bo"), 2.7 if left else 3)
    command(course, "grade", EXAMPLE)
    with gradebook(course) as book:
        assert book.find_submission(EXAMPLE, "ada").extension is None


def test_an_extension_from_nbgraders_api_stands(course):
    (course / "deadlines.toml").write_text(RULES + EXTENSION)
    set_due_in_formgrader(course, "2027-02-01 12:00")
    with gradebook(course) as book:
        book.grant_extension(EXAMPLE, "bo", days=2)
    assert scores(course) == {"ada": 3, "bo": 3}


def test_a_late_plugin_in_the_course(course):
    (course / "deadlines.toml").write_text(RULES + DUE)
    (course / "late.py").write_text(LATE_PLUGIN)
    configure(course, "c.AssignLatePenalties.plugin_class = 'late.SubMarks'")

    def penalty():
        gradelab(course, "grade", EXAMPLE)
        with gradebook(course) as book:
            return book.find_submission(EXAMPLE, "bo").late_submission_penalty

    assert penalty() == 0.5
    again = run(course, "gradelab", "grade", EXAMPLE, environment={"PYTHONPROFILEIMPORTTIME": "1"})
    assert " nbgrader\n" not in again.stderr
    edit(course / "late.py", "0.5", "1.25")
    assert penalty() == 1.25
    for fault, cause in (("1 / 0", "ZeroDivisionError"), ("1 +", "SyntaxError")):
        (course / "late.py").write_text(LATE_PLUGIN.replace("0.5", fault))
        assert cause in gradelab(course, "export", EXAMPLE, status=1).stderr


def test_removed_work_is_missing_and_its_marks_come_back(course, tmp_path):
    mark_by_hand(course, "ada", ESSAY, 0.75, comment="Well put.")
    command(course, "feedback", EXAMPLE)
    (course / "submitted" / "ada").rename(tmp_path / "ada")
    assert nbgrader_exported(course) == {"ada": 0, "bo": 3}
    assert exported(course)["ada"] == ("missing", None)
    with gradebook(course) as book:
        assert [row["student"] for row in book.submission_dicts(EXAMPLE)] == ["bo"]
    command(course, "feedback", EXAMPLE)
    page = course / "feedback" / "ada" / EXAMPLE / f"{EXAMPLE}.html"
    assert not page.exists()

    (tmp_path / "ada").rename(course / "submitted" / "ada")
    assert exported(course)["ada"] == ("graded", 3.75)
    command(course, "feedback", EXAMPLE)
    assert "Well put." in page.read_text()


def test_marks_wait_for_a_person_if_other_work_comes_back(course):
    mark_by_hand(course, "ada", ESSAY, 0.75)
    shutil.rmtree(course / "submitted")
    assert exported(course) == dict.fromkeys(("ada", "bo"), ("missing", None))
    hand_in(course, "ada", {NOTEBOOK: solved(course, **{ESSAY: "They would cancel."})})
    command(course, "grade", EXAMPLE)
    assert exported(course)["ada"] == ("unmarked", None)
    with gradebook(course) as book:
        assert book.find_grade(ESSAY, EXAMPLE, EXAMPLE, "ada").manual_score == 0.75


@pytest.mark.filterwarnings("ignore:Object of type")  # From nbgrader's add_submission.
def test_work_on_paper_keeps_its_rows(course):
    with gradebook(course) as book:
        book.add_student("cy")
        book.add_submission(EXAMPLE, "cy")
    mark_by_hand(course, "cy", ESSAY, 1)
    assert nbgrader_exported(course)["cy"] == 1


def test_unreadable_work_has_a_score_once_every_cell_is_marked(course):
    hand_in(course, "cy", {"scan.pdf": b"%PDF"})
    command(course, "grade", EXAMPLE, status=1)
    mark_by_hand(course, "cy", ESSAY, 1)
    mark_by_hand(course, "cy", "test_typical_error", 0.5)
    assert exported(course, status=1)["cy"] == ("unreadable", None)
    mark_by_hand(course, "cy", "test_mean_squared_error", 2)
    assert exported(course)["cy"] == ("graded", 3.5)
    command(course, "feedback", EXAMPLE)
    assert "3.5 / 4" in (course / "feedback" / "cy" / EXAMPLE / f"{EXAMPLE}.html").read_text()
    command(course, "report", EXAMPLE)


TIMES = {
    "offset": "2027-07-02 04:00:00 -0400",
    "colon": "2027-07-02 13:30:00 +05:30",
    "summer": "2027-07-02 04:00:00 EDT",
    "marked": "\ufeff2027-07-02 08:00:00",
    "fine": "2027-07-02 08:00:00.000000 UTC",
}


def test_grading_leaves_submitted_as_it_is(course):
    (course / "deadlines.toml").write_text('timezone = "America/New_York"')
    for student, time in TIMES.items():
        hand_in(course, student, time=time)
    before = {path: path.read_bytes() for path in course.glob("submitted/*/*/*")}
    for step in ("grade", "feedback", "report", "export"):
        command(course, step, EXAMPLE)
    run(course, "nbgrader", "autograde", EXAMPLE)
    assert {path: path.read_bytes() for path in course.glob("submitted/*/*/*")} == before
    with gradebook(course) as book:
        times = {book.find_submission(EXAMPLE, student).timestamp for student in TIMES}
    assert times == {datetime(2027, 7, 2, 8)}


@pytest.mark.parametrize("is_ours", [True, False])
def test_collect_spells_times_for_formgrader_unless_another_collect_compares_them(course, is_ours):
    from nbgrader.utils import parse_utc

    (course / "deadlines.toml").write_text('timezone = "America/New_York"')
    if not is_ours:
        edit(course / "nbgrader_config.py", "c.ExchangeFactory.collect", "# ")
    (course / "exchange" / "course" / "inbound").mkdir(parents=True)
    for student, time in TIMES.items():
        put_in_exchange(course, student, solved(course), TIMES["fine"], claimed=time)
    command(course, "collect", EXAMPLE)
    for student, time in TIMES.items():
        text = submitted(course, student, "timestamp.txt").read_text()
        if is_ours:
            assert parse_utc(text) == datetime(2027, 7, 2, 8)
        else:
            assert text == time
    assert " 0 new or changed" in command(course, "collect", EXAMPLE).stdout
    assert {time.encode() for time in TIMES.values()} <= kept_bytes(course)


def test_formgrader_has_the_due_date_from_the_build_on(course):
    (course / "deadlines.toml").write_text(RULES + DUE)
    command(course, "build", EXAMPLE)
    with gradebook(course) as book:
        assert book.find_assignment(EXAMPLE).duedate == datetime(2027, 2, 1, 12)


def test_late_work_past_a_limit_keeps_its_time_and_its_penalty(course):
    configure(course, "c.Gradelab.files = 2")
    (course / "deadlines.toml").write_text(RULES + DUE)
    hand_in(course, "cy", {f"{page}.png": b"" for page in range(3)}, "2027-02-02 08:00:00 UTC")
    command(course, "grade", EXAMPLE, status=1)
    mark_by_hand(course, "cy", ESSAY, 1)
    mark_by_hand(course, "cy", "test_typical_error", 1)
    mark_by_hand(course, "cy", "test_mean_squared_error", 2)
    assert exported(course)["cy"] == ("graded", 3.6)


def test_grade_notices_that_the_last_submission_is_gone(course):
    shutil.rmtree(course / "submitted")
    assert "Nothing is submitted" in command(course, "grade", EXAMPLE, status=1).stderr
    with gradebook(course) as book:
        assert book.submission_dicts(EXAMPLE) == []


def test_someone_who_is_excluded_by_another_id_is_not_missing(course):
    (course / "people.toml").write_text('[students]\nta = {ids = ["canvas_7"]}')
    configure(course, "c.CourseDirectory.student_id_exclude = 'canvas_7'")
    assert sorted(exported(course)) == ["ada", "bo"]


def test_an_extension_to_the_end_of_the_calendar_is_refused_in_words(course):
    rules = RULES.replace("UTC", "America/New_York")
    (course / "deadlines.toml").write_text(rules + DUE + 'extensions = {ada = "9999-12-31"}')
    assert "ada must be a time such as" in command(course, "export", EXAMPLE, status=1).stderr


@pytest.mark.filterwarnings("ignore:Object of type")
def test_a_returning_mark_is_read_as_it_will_be_written(course, tmp_path):
    mark_by_hand(course, "ada", ESSAY, 0.75)
    (course / "submitted" / "ada").rename(tmp_path / "ada")
    command(course, "grade", EXAMPLE)
    (tmp_path / "ada").rename(course / "submitted" / "ada")
    with gradebook(course) as book:
        book.add_submission(EXAMPLE, "ada")
        book.find_grade(ESSAY, EXAMPLE, EXAMPLE, "ada").needs_manual_grade = False
        book.db.commit()
    assert exported(course)["ada"] == ("graded", 3.75)
    assert nbgrader_exported(course)["ada"] == 3.75
