import io
import json
import stat
import zipfile
from dataclasses import asdict
from datetime import datetime

import pytest

from gradelab.errors import GradelabError
from gradelab.folders import write_files
from gradelab.platforms.downloads import read_download
from gradelab.platforms.people import Person
from gradelab.platforms.uploads import feedback_zip

ADA = "exampleada_1001_5001_"
BO = "samplebo_1002_5002_"
ATTEMPT = "PS_4_a_example_attempt_2025-10-10-10-22-05"
DOWNLOADS = {
    "Canvas": ({f"{ADA}ps.ipynb": b"work"}, "canvas_1001", "1001", None),
    "Moodle": (
        {"Ada Example_501_assignsubmission_file/ps.ipynb": b"work"},
        "ada_example_501",
        "501",
        None,
    ),
    "Blackboard": (
        {
            f"{ATTEMPT}.txt": b"Name: Ada Example (a_example)\r\nAssignment: PS_4\r\n",
            f"{ATTEMPT}_ps.ipynb": b"work",
            "PS_4_a_example_attempt_2025-10-09-23-00-00_old.ipynb": b"old",
        },
        "a_example",
        "a_example",
        datetime(2025, 10, 10, 10, 22, 5),
    ),
    "Brightspace": (
        {
            "10001-500001 - Ada Example - Oct 10, 2025 122 PM/ps.ipynb": b"work",
            "10001-500001 - Ada Example - Oct 9, 2025 1159 PM/old.ipynb": b"old",
            "index.html": b"",
        },
        "brightspace_10001",
        "10001",
        datetime(2025, 10, 10, 13, 22),
    ),
}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def link(name):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


def loaded(path, scratch, **limits):
    """The download, with its files' contents in place of their paths."""
    download = read_download(path, scratch, **limits)
    for handin in download.handins:
        handin.files = {name: path.read_bytes() for name, path in handin.files.items()}
    return download


@pytest.fixture
def read(tmp_path):
    def read(files, **limits):
        (tmp_path / "all.zip").write_bytes(files if isinstance(files, bytes) else zipped(files))
        return loaded(tmp_path / "all.zip", tmp_path, **limits)

    return read


@pytest.mark.parametrize("platform", DOWNLOADS)
@pytest.mark.parametrize("outer", ["", "Submissions/"])
@pytest.mark.parametrize("as_folder", [False, True])
def test_each_platform_gives_every_attempt(read, tmp_path, platform, outer, as_folder):
    files, student, id, submitted = DOWNLOADS[platform]
    files = {outer + name: content for name, content in (files | {"notes.txt": b""}).items()}
    files |= {".DS_Store": b"", "__MACOSX/._x": b"", f"{outer}Thumbs.db": b""}
    (tmp_path / "folder").mkdir()
    write_files(tmp_path / "folder", files)
    download = loaded(tmp_path / "folder", tmp_path) if as_folder else read(files)
    *earlier, handin = download.handins
    assert [each.files for each in earlier] == ([{"old.ipynb": b"old"}] if submitted else [])
    assert (download.platform, handin.student, handin.person.id) == (platform, student, id)
    assert (handin.files, handin.submitted) == ({"ps.ipynb": b"work"}, submitted)
    assert [line.split(":")[0] for line in download.unplaced] == [f"{outer}notes.txt"]
    assert Person(**json.loads(json.dumps(asdict(handin.person)))) == handin.person


@pytest.mark.parametrize(
    ("name", "person", "file", "late"),
    [
        ("núñez李_LATE_7_8_ps_1_2_b.ipynb", ("7", "núñez李"), "ps_1_2_b.ipynb", True),
        ("van_der_example_7_8_LATE_a.py", ("7", "van_der_example"), "LATE_a.py", False),
        ("LATE_anon_aB3x9_8_ps.ipynb", ("anon_aB3x9", ""), "ps.ipynb", True),
        ("anon_12345_8_ps.ipynb", ("anon_12345", ""), "ps.ipynb", False),
        ("exampleada_7_text.html", ("7", "exampleada"), "text.html", False),
        ("Bo Sample_7_assignsubmission_file_/d/a.csv", ("7", "Bo Sample"), "d/a.csv", False),
        ("Bo Sample_7_assignsubmission_file_a_1_2_b.py", ("7", "Bo Sample"), "a_1_2_b.py", False),
        ("ps_1_2_bo_attempt_2025-01-02-03-04-05_a.py", ("bo", ""), "a.py", False),
        ("7-9 - Bo A-B - 9 October, 2025 0905 - a - b.py", ("7", "Bo A-B"), "a - b.py", False),
        ("7-9 - Bo - Sample - Oct 9, 2025 905 AM/a.py", ("7", "Bo - Sample"), "a.py", False),
    ],
)
def test_names(read, name, person, file, late):
    [handin] = read({name: b""}).handins
    assert (handin.person.id, handin.person.name) == person
    assert (list(handin.files), handin.late) == ([file], late)


def test_namesakes_and_odd_usernames_get_distinct_safe_ids(read):
    moodle = {f"Ada <Example>_{n}_assignsubmission_file/a.py": b"" for n in (1, 2)}
    assert [h.student for h in read(moodle).handins] == ["ada_example_1", "ada_example_2"]
    usernames = ["a+b", "a*b", "a_b", ".."]
    files = {f"PS_{name}_attempt_2025-01-02-03-04-05_a.py": b"" for name in usernames}
    students = {handin.student for handin in read(files).handins}
    assert len(students) == 4
    assert not any(set(student) & set("+*") or student[0] == "." for student in students)


def test_another_assignments_attempt_is_listed(read):
    other = "Quiz_a_example_attempt_2025-12-01-00-00-00_ps.ipynb"
    download = read(DOWNLOADS["Blackboard"][0] | {other: b"quiz"})
    assert download.handins[-1].files == {"ps.ipynb": b"work"}
    assert download.unplaced == [f"{other}: the download mixes assignments"]


def test_names_that_clash_or_escape_without_the_prefix_are_listed(read):
    files = {f"{ADA}PS.ipynb": b"one", f"{ADA}ps.ipynb": b"other", f"{ADA}..": b""}
    download = read(files)
    assert download.handins[0].files == {"PS.ipynb": b"one"}
    assert len(download.handins[0].originals) == 2
    assert len(download.unplaced) == 2


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"../a": b""}, "outside"),
        ({"a\\..\\..\\b": b""}, "outside"),
        ({"/a": b""}, "outside"),
        ({"C:/a": b""}, "outside"),
        ({"a" * 300: b""}, "too long"),
        ({link("a"): b"b"}, "link"),
        ({"a": bytes(2 << 20)}, "more than .* MB"),
        ({str(n): b"" for n in range(21)}, r"more than \d+ files"),
        (b"<html>Please log in", "not a zip"),
        (zipped({"a": b"work"}, zipfile.ZIP_STORED).replace(b"work", b"wOrk"), "damaged"),
        (zipped({"a": b"work"}, zipfile.ZIP_BZIP2), "deflate"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_zip_is_refused_as_a_download_and_kept_as_a_submission(read, files, cause):
    bad = files if isinstance(files, bytes) else zipped(files)
    with pytest.raises(GradelabError, match=cause):
        read(bad, max_mb=1, max_files=20)
    download = read(
        {f"{ADA}a.zip": bad, f"{BO}b.ZIP": zipped({"work/ps.ipynb": b"b", "__MACOSX/x": b""})},
        max_mb=1,
        max_files=20,
    )
    assert [handin.files for handin in download.handins] == [{"a.zip": bad}, {"ps.ipynb": b"b"}]
    assert [line.split(",")[0] for line in download.unplaced] == [
        "canvas_1001/a.zip: kept as a zip"
    ]


def test_zips_beside_other_files_overwrite_nothing(read):
    clashing = zipped({"a": b"", "a/b": b""})
    files = {
        f"{ADA}ps.ipynb": b"loose",
        f"{ADA}all.zip": zipped({"ps.ipynb": b"packed"}),
        f"{ADA}data.zip": zipped({"data/x.csv": b"1"}),
        f"{ADA}odd.zip": clashing,
    }
    assert read(files).handins[0].files == {
        "ps.ipynb": b"loose",
        "all_zip/ps.ipynb": b"packed",
        "data/x.csv": b"1",
        "odd.zip": clashing,
    }


def test_folders_have_the_same_guards(tmp_path):
    write_files(tmp_path, {f"{ADA}a.py": bytes(2000), f"{BO}a.py": b""})
    for limit in ({"max_mb": 0.001}, {"max_files": 1}):
        with pytest.raises(GradelabError, match="more than"):
            read_download(tmp_path, tmp_path, **limit)
    (tmp_path / f"{BO}b.py").symlink_to(tmp_path / f"{ADA}a.py")
    with pytest.raises(GradelabError, match="link"):
        read_download(tmp_path, tmp_path)
    with pytest.raises(GradelabError, match="Cannot read"):
        read_download(tmp_path / "absent.zip", tmp_path)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "no files"),
        ({"ada/ps.ipynb": b""}, "ada/ps.ipynb"),
        ({"7-9 - Bo Sample - 9 oktober 2025 0905/a.py": b""}, "English"),
    ],
)
def test_what_is_not_understood_is_named(read, files, cause):
    with pytest.raises(GradelabError, match=cause):
        read(files)


def test_feedback_is_named_for_each_bulk_upload(read):
    handins = [read(files).handins[-1] for files, *_ in DOWNLOADS.values()]
    pages = [(h.student, h.person, "ps.html", b"page") for h in handins]
    archive = zipfile.ZipFile(io.BytesIO(feedback_zip([*pages, ("bo", None, "ps.html", b"bo")])))
    assert archive.namelist() == [
        "exampleada_1001_5001_ps.html",
        "Ada Example_501_assignsubmission_file_/ps.html",
        "a_example/ps.html",
        "10001-500001 - Ada Example - Oct 10, 2025 122 PM/ps.html",
        "bo/ps.html",
    ]
    assert archive.read("bo/ps.html") == b"bo"
    with pytest.raises(GradelabError, match="collected once"):
        feedback_zip(pages * 2)
