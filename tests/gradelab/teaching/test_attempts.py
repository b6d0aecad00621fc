"""Every attempt in a download is kept, and a person can choose which counts."""

import io
import resource
import shutil
import subprocess
import zipfile

import pytest

from gradelab.authoring.scaffold import EXAMPLE
from tests.helpers.commands import BIN, command, edit
from tests.helpers.frozen_course import PS04, answered, built_ps04
from tests.helpers.gradebook import mark_by_hand, stored
from tests.helpers.handing_in import collect, download, kept_bytes, listing, submitted, work
from tests.helpers.starter_course import ESSAY, NOTEBOOK, exported

ADA = "canvas_1001"
MOODLE = f"Ada Example_501_assignsubmission_file/{NOTEBOOK}"
ORDERED = {
    ADA: ("ada_1001_5001_", "ada_1001_5009_"),
    "ada": ("PS_ada_attempt_2027-01-01-09-00-00_", "PS_ada_attempt_2027-01-01-10-00-00_"),
    "brightspace_7": ("7-9 - Ada - Jan 1, 2027 900 AM/", "7-9 - Ada - Jan 1, 2027 1000 AM/"),
}


def canvas(serial, notebook):
    return {f"ada_1001_{serial}_{NOTEBOOK}": notebook}


@pytest.mark.parametrize("student", ORDERED)
@pytest.mark.parametrize("downloads", ["0 1", "1 0", "01", "10 0", "1 0 1"])
def test_the_newer_counts_in_any_order_of_collecting(root, student, downloads):
    notebooks = [work(root, right=False), work(root)]
    for indices in downloads.split():
        collect(root, {ORDERED[student][int(i)] + NOTEBOOK: notebooks[int(i)] for i in indices})
    assert submitted(root, student).read_bytes() == notebooks[1]
    assert set(notebooks) <= kept_bytes(root)
    assert sorted(row["counts"] for row in listing(root)) == [False, True]


@pytest.mark.parametrize(("year", "counts"), [(2026, "first"), (2027, "second"), (2028, "second")])
def test_moodle_gives_no_order_and_that_is_said(root, year, counts):
    collect(root, {MOODLE: work(root, "first")})
    again = {MOODLE: work(root, "second")}
    said = collect(root, again, dated=(year, 1, 1, 0, 0, 0), status=1).stdout
    assert "Both are kept" in said
    assert submitted(root, "ada_example_501").read_bytes() == work(root, counts)
    assert "order unknown" in command(root, "attempts", EXAMPLE).stdout
    assert "0 new or changed" in collect(root, again).stdout
    command(root, *said.split("For the other: gradelab ")[1].splitlines()[0].split())
    assert submitted(root, "ada_example_501").read_bytes() != work(root, counts)


def test_a_choice_stands_until_it_is_undone(root):
    first, second, third = (work(root, essay) for essay in ("one", "two", "three"))
    collect(root, canvas(1, first))
    collect(root, canvas(2, second))
    assert "Attempt 1" in command(root, "attempts", EXAMPLE, ADA, "--choose", 1).stdout
    collect(root, canvas(2, second))
    said = collect(root, canvas(3, third), status=1).stdout
    assert "attempt 3, but attempt 1 was chosen and still counts" in said
    assert submitted(root, ADA).read_bytes() == first
    assert [row["chosen"] for row in listing(root, ADA)] == [True, False, False]
    shutil.rmtree(root / "submitted")
    collect(root, canvas(3, third))
    assert submitted(root, ADA).read_bytes() == first
    command(root, "attempts", EXAMPLE, ADA, "--latest")
    assert submitted(root, ADA).read_bytes() == third


def test_marks_by_hand_follow_their_attempt(root):
    def choose(*how):
        command(root, "attempts", EXAMPLE, ADA, *how)
        command(root, "grade", EXAMPLE)
        return exported(root)[ADA]

    collect(root, canvas(1, work(root, "one")))
    command(root, "grade", EXAMPLE)
    mark_by_hand(root, ADA, ESSAY, 1)
    shutil.rmtree(root / ".gradelab")
    collect(root, canvas(2, work(root, "two")))
    assert choose("--latest") == ("unmarked", None)
    mark_by_hand(root, ADA, ESSAY, 0.25)
    assert choose("--choose", 1) == ("graded", 4)
    assert choose("--latest") == ("graded", 3.25)


def test_a_repair_stays_until_newer_work_comes_and_is_kept_then(root):
    collect(root, canvas(2, b"{"))
    submitted(root, ADA).write_bytes(repaired := work(root, "repaired"))
    submitted(root, ADA, ".DS_Store").write_bytes(b"litter")
    assert [(row["repairs"], row["counts"]) for row in listing(root)] == [(None, False), (1, True)]
    collect(root, canvas(2, b"{"))
    collect(root, canvas(1, work(root, "older")))
    assert submitted(root, ADA).read_bytes() == repaired
    said = collect(root, canvas(3, work(root, "newer")), status=1).stdout
    assert "changed by hand" in said
    assert "--choose 2" in said
    assert {b"{", repaired, b"litter"} <= kept_bytes(root)


def test_what_was_put_in_submitted_by_hand_is_kept(root):
    submitted(root, ADA).parent.mkdir(parents=True)
    submitted(root, ADA).write_bytes(emailed := work(root, "emailed"))
    assert "Both are kept" in collect(root, canvas(1, work(root)), status=1).stdout
    assert submitted(root, ADA).read_bytes() == work(root)
    assert emailed in kept_bytes(root)


def test_a_students_zip_and_their_own_timestamp_are_kept_as_they_came(root):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr(NOTEBOOK, work(root))
        archive.writestr("timestamp.txt", "2000-01-01")
    collect(root, {"ada_1001_1_work.zip": packed.getvalue(), "ada_1001_2_timestamp.txt": b"early"})
    assert {packed.getvalue(), b"early"} <= kept_bytes(root)
    assert not submitted(root, ADA, "timestamp.txt").exists()


def test_another_assignments_download_is_refused(root):
    collect(root, canvas(1, work(root)))
    command(root, "new", "ps02_twin")  # The same cell ids and functions.
    edit(root / "source" / "ps02_twin" / "ps02_twin.ipynb", '"# ', '"# Again: ')
    command(root, "build", "ps02_twin")
    twin = work(root, assignment="ps02_twin")
    for files, cause in [
        ({"ada_1001_2_ps02_twin.ipynb": twin}, "the notebooks of ps02_twin"),
        ({"ada_1001_2_mine.ipynb": twin}, "the notebooks of ps02_twin"),
        (canvas(2, answered()), f"no work on {EXAMPLE}"),
        (
            {"ada_1001_2_essay.pdf": b"%PDF", "bo_1002_3_essay.pdf": b"%PDF"},
            f"no work on {EXAMPLE}",
        ),
    ]:
        assert cause in collect(root, files, status=1).stderr
        assert len(listing(root)) == 1
    shutil.copytree(built_ps04() / "source" / PS04, root / "source" / PS04)
    assert PS04 in collect(root, canvas(2, answered()), status=1).stderr
    collect(root, {"bo_1002_3_x.ipynb": twin, "cy_1003_4_x.ipynb": work(root)})
    collect(root, canvas(2, twin), "--force")
    assert submitted(root, ADA).read_bytes() == twin


def test_a_download_that_is_damaged_at_its_end_replaces_nothing(root):
    collect(root, canvas(1, work(root)))
    path = download(root, canvas(2, work(root, "two")))
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("zoe_1009_3_data.txt", b"sound")
    path.write_bytes(path.read_bytes().replace(b"sound", b"sOund"))
    assert "damaged" in command(root, "collect", EXAMPLE, path, status=1).stderr
    assert len(listing(root)) == 1


def test_a_download_need_not_fit_in_memory(root):
    cap, path = 128 << 20, download(root, canvas(1, work(root)))
    with (
        zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("ada_1001_2_data.bin", "w") as data,
    ):
        data.writelines(bytes(1 << 20) for _ in range(150))
    subprocess.run(
        [BIN / "gradelab", "collect", EXAMPLE, path],
        cwd=root,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (cap, cap)),
        check=True,
    )
    assert submitted(root, ADA, "data.bin").stat().st_size > cap
    shutil.rmtree(root)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["canvas_101"], f"Did you mean {ADA}"),
        ([ADA, "--choose", 5], "There are: 1."),
        (["--latest"], "Name the student"),
        ([ADA, "--choose", 1, "--latest"], "either"),
    ],
)
def test_a_wrong_call(root, arguments, message):
    collect(root, canvas(1, work(root)))
    assert message in command(root, "attempts", EXAMPLE, *arguments, status=2).stderr


def test_removing_the_last_submission_removes_its_score(root):
    collect(root, canvas(1, work(root)))
    command(root, "grade", EXAMPLE)
    shutil.rmtree(root / "submitted")
    assert "Nothing is submitted" in command(root, "grade", EXAMPLE, status=1).stderr
    assert stored(root) == {}
    command(root, "attempts", EXAMPLE, ADA, "--latest")
    assert submitted(root, ADA).read_bytes() == work(root)
