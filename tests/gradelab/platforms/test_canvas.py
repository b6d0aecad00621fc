"""`gradelab collect --canvas`, against a stand-in."""

import shutil
import threading

import pytest

from gradelab.archive import Refused
from gradelab.authoring.scaffold import EXAMPLE
from gradelab.course.files import read_folder
from gradelab.errors import WrongCall
from gradelab.folders import write_files
from gradelab.platforms import canvas_api
from gradelab.platforms.canvas_address import Address
from tests.helpers.canvas import JSON, LIST, TOKEN, running_canvas
from tests.helpers.commands import command, grade
from tests.helpers.handing_in import set_deadline
from tests.helpers.starter_course import NOTEBOOK, RIGHT, exported, hand_in, new_course, solved

ON_TIME, LATE = "2025-10-10T21:59:00Z", "2025-10-11T10:00:00Z"
DEADLINES = f"""timezone = "Europe/Berlin"
percent_per_day = 10
[{EXAMPLE}]
due = "2025-10-10 23:59"
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = new_course(tmp_path_factory.mktemp("canvas") / "course")
    (root / "deadlines.toml").write_text(DEADLINES)
    return root


@pytest.fixture
def root(built, tmp_path):
    return shutil.copytree(built, tmp_path / "course")


@pytest.fixture
def canvas(built, monkeypatch):
    monkeypatch.setenv("CANVAS_TOKEN", TOKEN)
    monkeypatch.setattr(canvas_api, "PAUSES", (0, 0, 0))
    with running_canvas() as canvas:
        canvas.hand_in([1], ON_TIME, {NOTEBOOK: solved(built)})
        yield canvas
    assert not any(TOKEN in request for request in canvas.storage.requests)
    assert all(request.startswith("GET ") for request in canvas.site.requests)


@pytest.fixture
def collect(root, canvas):
    def run(url=None, status=0):
        done = command(
            root, "collect", EXAMPLE, "--canvas", url or canvas.url, "--debug", status=status
        )
        output = done.stdout + done.stderr
        assert TOKEN not in output
        assert not any(TOKEN.encode() in content for content in read_folder(root, []).values())
        return output

    return run


def submitted(root):
    return {path.parent.name: read_folder(path, []) for path in root.glob(f"submitted/*/{EXAMPLE}")}


def test_pages_attempts_times_and_groups(root, canvas, collect):
    wrong = solved(root, typical_error="def typical_error(y, predictions):\n    return 0")
    canvas.hand_in([2], ON_TIME, {NOTEBOOK: wrong})
    canvas.hand_in([2], LATE, {NOTEBOOK: solved(root), "../notes.txt": b"a"}, late=True)
    canvas.hand_in([3, 4], ON_TIME, {NOTEBOOK: wrong}, group="Pair")
    canvas.enrol(5)
    canvas.hand_in([6], ON_TIME, {}, submission_type="online_text_entry", body="<p>Sorry</p>")
    assert "5 students, 5 new" in collect(f"{canvas.url}/submissions?access_token={TOKEN}")
    assert sum(LIST in request for request in canvas.site.requests) == 3
    assert len(canvas.storage.requests) == len(canvas.files)
    files = submitted(root)
    assert set(files["net2"]) == {NOTEBOOK, ".._notes.txt", "timestamp.txt"}
    assert files["net2"]["timestamp.txt"] == b"2025-10-11 10:00:00 UTC"
    assert files["net6"]["text.html"] == b"<p>Sorry</p>"
    assert len(list(root.glob(f"gradelab-records/attempts/{EXAMPLE}/net2/*/attempt.json"))) == 2
    assert "0 new or changed" in collect()

    grades = grade(root, assignment=EXAMPLE, status=1)
    assert [grades[f"net{user}"]["score"] for user in (1, 2, 3, 4, 5)] == [3, 3, 2, 2, None]
    totals = exported(root, status=1)
    assert (totals["net1"][1], totals["net2"][1]) == pytest.approx((3, 2.7))


@pytest.mark.parametrize("zip_first", [False, True])
def test_the_same_work_from_the_zip_keeps_its_time(root, canvas, collect, zip_first):
    write_files(root / "zip", {f"student_LATE_1_5001_{NOTEBOOK}": solved(root)})
    steps = [collect, lambda: command(root, "collect", EXAMPLE, "zip")]
    for step in reversed(steps) if zip_first else steps:
        step()
    [files] = submitted(root).values()
    assert files["timestamp.txt"] == b"2025-10-10 21:59:00 UTC"


def test_throttling_is_waited_out_but_not_for_ever(root, canvas, collect):
    old = (403, {"X-Rate-Limit-Remaining": "0.0"}, b"403 Forbidden (Rate Limit Exceeded)\n")
    new = (429, {"Retry-After": "0"}, b"429 Too Many Requests (Rate Limit Exceeded)\n")
    canvas.site.first = [old, new] * 2
    assert "throttling" in collect(status=1)
    assert submitted(root) == {}
    canvas.site.first, canvas.storage.first = [old, new], [(503, {}, b"")]
    assert "1 new" in collect()


@pytest.mark.parametrize("server", ["site", "storage"])
def test_a_time_out(root, canvas, collect, monkeypatch, server):
    given_up = threading.Event()
    if server == "site":
        monkeypatch.setattr(canvas_api, "SECONDS_TO_ANSWER", 0.1)

    def stall(_):
        given_up.wait(60)
        return 200, {}, b""

    def list_then_hurry(request):
        monkeypatch.setattr(canvas_api, "SECONDS_TO_ANSWER", 0.1)
        return canvas.site.answer(request)

    canvas.site.first = [stall if server == "site" else list_then_hurry]
    canvas.storage.first = [stall]
    assert "timed out" in collect(status=1)
    given_up.set()
    assert submitted(root) == {}


def test_a_refused_or_missing_token(canvas, collect, monkeypatch):
    monkeypatch.setenv("CANVAS_TOKEN", f"{TOKEN}-expired")
    assert "refused the token" in collect(status=1)
    monkeypatch.setenv("CANVAS_TOKEN", f"{TOKEN}\nand more")
    assert "holds spaces" in collect(status=2)
    monkeypatch.delenv("CANVAS_TOKEN")
    assert "CANVAS_TOKEN is not set" in collect(status=2)
    assert len(canvas.site.requests) == 1


def test_the_token_follows_no_link_to_another_server(root, canvas, collect):
    elsewhere = f"{canvas.storage.url}/5001"
    canvas.site.first = [(200, JSON | {"Link": f'<{elsewhere}>; rel="next"'}, b"[]")]
    assert "gets no token" in collect(status=1)
    canvas.site.first = [(302, {"Location": elsewhere}, b"")]
    assert "gets no token" in collect(status=1)
    canvas.submissions[1]["attachments"][0]["url"] = elsewhere
    assert "1 new" in collect()
    assert len(canvas.storage.requests) == 2


def test_no_proxy_is_given_the_token_in_clear(canvas, collect, monkeypatch):
    for name in ("http_proxy", "HTTP_PROXY"):
        monkeypatch.setenv(name, canvas.storage.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert "1 new" in collect()


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ((403, JSON, b'{"status": "unauthorized"}'), "may not see"),
        ((404, JSON, b"{}"), "no such assignment"),
        ((500, {}, TOKEN.encode()), "failed with 500"),
        ((200, {}, b"<html>" + TOKEN.encode()), "does not answer as"),
        ((200, JSON, b'[{"user_id": null}]'), "not as expected"),
        ((200, JSON | {"Content-Length": 99}, b"["), "broke off"),
    ],
)
def test_other_answers_are_explained(root, canvas, collect, answer, words):
    canvas.site.first = [answer]
    assert words in collect(status=1)
    assert submitted(root) == {}


@pytest.mark.parametrize(
    "answer", [(404, {}, b""), (200, {"Content-Type": "text/html"}, b"Log in")]
)
def test_older_work_does_not_stand_in_for_a_file_that_cannot_be_had(root, canvas, collect, answer):
    canvas.hand_in([2], ON_TIME, {NOTEBOOK: solved(root)})
    [newest] = canvas.hand_in([2], LATE, {NOTEBOOK: solved(root)})
    stored = canvas.storage.answer
    canvas.storage.answer = lambda r: answer if r.path == f"/{newest['id']}" else stored(r)
    assert f"Not placed: canvas_2/{NOTEBOOK}" in collect(status=1)
    assert list(submitted(root)) == ["net1"]
    set_deadline(root, "2025-01-01")
    assert "last taken from Canvas" in command(root, "export", status=1).stdout


def test_addresses():
    """Only parsed: nothing is sent."""
    page = "https://canvas.example.edu/courses/12/assignments/34"
    for typed in (
        "Canvas.Example.edu:443/courses/12/assignments/34/?module_item_id=5",
        "https://me:secret@canvas.example.edu/api/v1/courses/12/assignments/34",
        "https://canvas.example.edu/courses/12/gradebook/speed_grader?assignment_id=34",
    ):
        assert str(Address.parse(typed)) == page
    for typed, words in [(page.replace("https", "http"), "Use https"), (page[:-15], "looks like")]:
        with pytest.raises(WrongCall, match=words):
            Address.parse(typed)


def test_an_encrypted_canvas_cannot_lead_to_a_plain_connection(canvas, tmp_path):
    """Only the stand-in's storage is asked for, and not even that is reached."""
    address = Address.parse("https://canvas.example.edu/courses/12/assignments/34")
    with pytest.raises(Refused, match="not encrypted"):
        canvas_api.Connection(address, TOKEN).download(canvas.storage.url, tmp_path / "a", 1, 1)
    assert canvas.storage.requests == []


@pytest.mark.parametrize("options", [[], ["--no-sandbox"]])
def test_student_code_does_not_get_the_token(root, monkeypatch, options):
    monkeypatch.setenv("CANVAS_TOKEN", TOKEN)
    unless_seen = "import os\nif 'CANVAS_TOKEN' not in os.environ:\n    "
    answer = unless_seen + RIGHT["typical_error"].replace("\n", "\n    ")
    hand_in(
        root, "student", {NOTEBOOK: solved(root, typical_error=answer)}, "2025-10-01 12:00:00 UTC"
    )
    assert grade(root, *options, assignment=EXAMPLE)["student"]["score"] == 3
