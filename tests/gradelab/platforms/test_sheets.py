import csv
import io
from types import SimpleNamespace

import pytest

from gradelab.errors import GradelabError
from gradelab.platforms.columns import choose_column
from gradelab.platforms.people import Person
from gradelab.platforms.sheets import Grade, GradeSheet
from gradelab.platforms.table import csv_text

# Each sheet is out of 20, with a place for Ada's cell and one for Bo's.
SHEETS = {
    "Canvas": """\
Student,ID,SIS User ID,SIS Login ID,Section,PS3 (76),PS4: Regularization (77),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,20.00,(read only)
"Éxample, Ada",1001,0071,ada,A,9.50,{},95.00
"Sample, Bo",1002,0072,bo,A,7.00,{},70.00
""",
    "Moodle": """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,Feedback comments
Participant 1001,Ada Éxample,ada@example.org,Submitted,{},20.00,Yes,"Two
lines"
Participant 1002,"Bo Sample",bo@example.org,No submission,{},20.00,Yes,
""",
    "Blackboard": """\
Last Name,First Name,Username,Total [Total Pts: up to 20 Score] |1,PS 4 [Total Pts: 20 Score] |2
Éxample,Ada,ada,9.50,{}
"Sample","Bo","bo","7.00",{}
""",
    "Brightspace": """\
OrgDefinedId,Username,Last Name,First Name,PS4 Points Grade <Numeric MaxPoints:20 Weight:5>,\
End-of-Line Indicator
#1002,#ada,Éxample,Ada,{},#
#1001,#bo,Sample,Bo,{},#
""",
}
CANVAS = SHEETS["Canvas"].format("", "")
every_platform = pytest.mark.parametrize("platform", SHEETS)


def grades(platform):
    ids = ("ada", "bo") if platform == "Blackboard" else ("1001", "1002")
    return [
        Grade("s1", Person(platform, ids[0], "Ada Éxample"), 0.625, 10),
        Grade("s2", Person(platform, ids[1], "Bo Sample"), None, 10, "stale"),
    ]


def fill_sheet(content, assignment, grades, column=None):
    sheet = GradeSheet(content, grades)
    sheet.fill(choose_column(sheet.sheet, assignment, column), grades)
    [filled] = sheet.columns
    return SimpleNamespace(
        **vars(filled),
        content=sheet.content(),
        platform=sheet.platform,
        left_empty=[f"{remark.who}: {remark.note}" for remark in filled.to_look_at],
    )


def fill(text, grades, column=None):
    return fill_sheet(text.encode(), "ps04_regularization", grades, column)


def resaved(text, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(csv.reader(io.StringIO(text)))
    return out.getvalue()


@every_platform
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text,
        lambda text: "\ufeff" + resaved(text),
        lambda text: resaved(text, delimiter="\t"),
        lambda text: text.replace("\n", "\r"),
        lambda text: f"Autumn term\n\n{text},,,\n",
    ],
)
def test_only_the_grade_changes(platform, save):
    filled = fill(save(SHEETS[platform].format("", "")), grades(platform))
    assert filled.content.decode() == save(SHEETS[platform].format("12.5", ""))
    assert (filled.platform, filled.written, filled.not_in_sheet) == (platform, 1, {})
    [line] = filled.left_empty
    assert "Bo" in line
    assert line.endswith(": stale")


@every_platform
def test_semicolons_and_decimal_commas_are_followed(platform):
    def save(text):
        return resaved(text, delimiter=";").replace(".00", ",00").replace(".5", ",5")

    filled = fill(save(SHEETS[platform].format("", "")), grades(platform))
    assert filled.content.decode() == save(SHEETS[platform].format("12.5", ""))


@every_platform
def test_work_from_the_exchange_is_matched_by_login(platform):
    work = [Grade("Ada", None, 0.0, 10), Grade("cy", None, 1, 10)]
    filled = fill(SHEETS[platform].format("", ""), work)
    assert filled.content.decode() == SHEETS[platform].format("0", "")
    assert filled.left_empty[0].endswith(": missing")
    assert list(filled.not_in_sheet) == ["cy"]


@pytest.mark.parametrize(
    ("before", "after", "notes"),
    [
        (
            ("EX", "7"),
            ("EX", "7"),
            ["earned 12.5; kept the sheet's EX", "stale; kept the sheet's 7"],
        ),
        (("3", ""), ("12.5", ""), ["replaced the sheet's 3 with 12.5", "stale"]),
        (
            ("Needs Grading(3.00)", ""),
            ("12.5", ""),
            ["replaced the sheet's 3.00 with 12.5", "stale"],
        ),
        (("12.50", ""), ("12.50", ""), ["stale"]),
        (("Needs Grading", "Needs Grading"), ("12.5", "Needs Grading"), ["stale"]),
    ],
)
def test_a_value_in_the_cell_is_never_lost_or_kept_in_silence(before, after, notes):
    filled = fill(SHEETS["Canvas"].format(*before), grades("Canvas"))
    assert filled.content.decode() == SHEETS["Canvas"].format(*after)
    assert [line.partition(": ")[2] for line in filled.left_empty] == notes


def test_a_stated_maximum_is_never_passed_over():
    respelt = SHEETS["Brightspace"].replace("MaxPoints:", "Max Points: ")
    assert b",12.5," in fill(respelt.format("", ""), grades("Brightspace")).content
    with pytest.raises(GradelabError, match="out of ''"):
        fill(SHEETS["Moodle"].format("", "").replace("20.00", ""), grades("Moodle"))


def test_canvas_in_another_language_still_states_its_maximum():
    sheet = SHEETS["Canvas"].replace("Points Possible", "Puntos posibles")
    assert fill(sheet.format("", ""), grades("Canvas")).content.decode() == sheet.format("12.5", "")


def test_a_locked_grade_is_listed():
    filled = fill(SHEETS["Moodle"].format("", "").replace("Yes", "No"), grades("Moodle"))
    assert (filled.written, "locked" in filled.left_empty[0]) == (0, True)


def test_without_a_stated_maximum_the_assignments_own_counts():
    sheet = "OrgDefinedId,Lab Points Grade,End-of-Line Indicator\n#1001,{},#\n#1002,,#\n"
    assert fill(sheet.format(""), grades("Brightspace")).content.decode() == sheet.format("6.25")
    with pytest.raises(GradelabError, match="First Name and Last Name"):
        fill(sheet.format("").replace("1002", "9"), grades("Brightspace"))


def test_a_translated_worksheet_needs_only_its_column_named():
    sheet = 'ID,Name,Status,Bewertung,Bestwertung\nTeilnehmer/in1001,Ada Example,,{},"20,00"\n'
    with pytest.raises(GradelabError, match=r"--column.*'Bewertung'"):
        fill(sheet.format(""), grades("Moodle"))
    filled = fill(sheet.format(""), grades("Moodle"), "Bewertung")
    assert filled.content.decode() == sheet.format('"12,5"')


def test_doubtful_matches_get_no_grade():
    namesakes = SHEETS["Brightspace"].format("", "").replace("#100", "#900")
    filled = fill(namesakes.replace("Sample,Bo", "Example,Ada"), grades("Brightspace"))
    assert (filled.written, len(filled.left_empty)) == (0, 2)
    twice = fill(CANVAS, [*grades("Canvas"), Grade("ada", None, 1, 10)])
    assert (twice.written, "s1 or ada" in twice.left_empty[0]) == (0, True)
    group = Grade("team_1002", Person("Moodle", "1002", "Team Red"), 1, 10)
    filled = fill(SHEETS["Moodle"].format("", ""), [grades("Moodle")[0], group])
    assert (filled.written, len(filled.not_in_sheet)) == (1, 1)


@pytest.mark.parametrize("title", ["Regularization quiz", "Regularization", "PS5", "Homework"])
def test_an_unclear_column_is_asked_for(title):
    sheet = CANVAS.replace("PS4: Regularization", title)
    with pytest.raises(GradelabError, match=rf"--column among: 'PS3 \(76\)', '{title} \(77\)'"):
        fill(sheet, grades("Canvas"))
    for name in (title.lower(), f"{title} (77)"):
        assert fill(sheet, grades("Canvas"), name).heading == f"{title} (77)"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CANVAS.encode("cp1252"), "CSV UTF-8"),
        (CANVAS.encode("utf-16"), "CSV UTF-8"),
        (b"", "no header"),
        (CANVAS.splitlines()[0].encode(), "no students"),
        (b"name,score\nada,\n", "no header"),
        (CANVAS.replace("PS3", "PS04 regularization").encode(), "Several columns"),
        (CANVAS.replace("20.00", "0.00").encode(), "out of '0.00'"),
        (CANVAS.replace("20.00", "1.000").encode(), "out of '1.000'"),
        (CANVAS.replace("1001", "1.23E+14").encode(), "changed the id on line 4"),
        (CANVAS.replace('"Sample, Bo"', "Sample, Bo").encode(), "Line 5.*more cells"),
        (CANVAS.replace('Bo"', "Bo").encode(), "Line 5.*not valid CSV"),
        (CANVAS.replace(",100", ",900").encode(), "None of the students"),
        (SHEETS["Blackboard"].replace("Score", "Letter").encode(), "does not hold points"),
        (SHEETS["Blackboard"].replace(" |2", "").encode(), "no column that takes points"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_sheet_that_cannot_be_trusted_is_refused(content, cause):
    with pytest.raises(GradelabError, match=cause):
        fill_sheet(content, "ps04_regularization", grades("Canvas"))


def test_dropped_zeros_are_named():
    with pytest.raises(GradelabError, match="dropped the zeros"):
        fill(CANVAS.replace(",ada,", ",71,"), [Grade("0071", None, 1, 10)])


def test_names_stay_text():
    filled = fill(CANVAS.replace("Sample, Bo", "=1+1"), grades("Canvas"))
    assert "\n'=1+1,1002," in filled.content.decode()
    row = ["=1+1", " @a", "-2", "\tx", 'Adams, "Jr."', -2.5, 3, None]
    [cells] = csv.reader(io.StringIO(csv_text([row])), quoting=csv.QUOTE_NONNUMERIC)
    assert cells == ["'=1+1", "' @a", "'-2", "'\tx", 'Adams, "Jr."', -2.5, 3, ""]
