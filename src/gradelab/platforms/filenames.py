"""How each platform names the files of a bulk download."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from gradelab.archive import Refused
from gradelab.platforms.people import (
    BLACKBOARD,
    BRIGHTSPACE,
    CANVAS,
    MOODLE,
    Person,
    moodle_upload_prefix,
)


@dataclass(frozen=True)
class Label:
    """What a file's name in the download says about it."""

    person: Person
    file: str | None
    """The student's own name for it; None for the platform's receipt."""
    submitted: datetime | None = None
    late: bool = False
    serial: int = 0
    """Rises with each upload, on a platform that gives no times."""
    login: str = ""


Reader = Callable[[re.Match[str]], Label]


@dataclass(frozen=True)
class Naming:
    platform: str
    pattern: re.Pattern[str]
    reader: Callable[[Mapping[str, Path]], Reader]
    """Given the whole download, since one file may explain another's name."""
    own_files: tuple[str, ...] = ()


_CANVAS = re.compile(
    r"(?:(?P<name>[^/]*?)_)??(?P<late>LATE_)?(?P<id>\d+|anon_[A-Za-z0-9]+)_"
    r"(?:(?P<attachment>\d+)_(?P<file>[^/]+)|(?P<entry>(?:text|link)\.html))"
)
_MOODLE = re.compile(
    r"(?P<name>[^/]*?)_(?P<id>\d+)_assignsubmission_[a-z0-9]+(?:_?/|_)(?P<file>.+)"
)
_BLACKBOARD = re.compile(
    r"(?P<stem>[^/]+?_[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))"
)
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - "
    # Some sites put a username before the name.
    r"(?:(?P<login>[a-z]+|[^/\s]*[\d.@_][^/\s]*) - (?=[^/\d]+?- ))?"
    r"(?P<name>[^/]+?) ?- (?P<time>(?:(?! - )[^/])*\d{4}[^/]*?)"
    r"(?:/| - )(?P<file>.+)"
)
_ENGLISH_TIME = re.compile(
    r"(?:[a-z]+day )?(?P<day>.*\d{4}.*?)(?: at |[ T])"
    # Brightspace's clock has no colon, and strptime would take 122 for 12:02.
    r"(?P<hour>\d\d?)\D?(?P<minute>\d\d)(?::(?P<second>\d\d))? ?(?P<half>[AP]M)?",
    re.IGNORECASE,
)
_DAYS = ("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%Y-%m-%d")


def _canvas(found: re.Match[str]) -> Label:
    # The bulk upload wants the number of a file that this student handed in.
    prefix = found.string[: found.start("file")] if found["file"] else ""
    return Label(
        Person(CANVAS, found["id"], found["name"] or "", prefix),
        found["file"] or found["entry"],
        late=bool(found["late"]),
        serial=int(found["attachment"] or 0),
    )


def _moodle(found: re.Match[str]) -> Label:
    prefix = moodle_upload_prefix(found["name"], found["id"])
    return Label(Person(MOODLE, found["id"], found["name"], prefix), found["file"])


def _blackboard(files: Mapping[str, Path]) -> Reader:
    """Titles and usernames may both hold underscores; the receipts tell where the title ends."""
    matches = [found for name in files if (found := _BLACKBOARD.fullmatch(name))]
    names: dict[str, str] = {}
    titles: Counter[str] = Counter()
    for found in (found for found in matches if not found["file"]):
        with files[found.string].open("rb") as file:
            receipt = file.read(500).decode(errors="replace")
        who = re.match(r"[^:\n]+: *(.*) \((.+)\)", receipt)
        if who and found["stem"].endswith(f"_{who[2]}"):
            names[found["stem"]] = who[1]
            titles[found["stem"].removesuffix(who[2])] += 1
    shared = os.path.commonprefix([found["stem"] for found in matches])  # noqa: RUF071
    title = titles.most_common(1)[0][0] if titles else shared[: shared.rfind("_") + 1]

    def read(found: re.Match[str]) -> Label:
        username = found["stem"].removeprefix(title)
        if username in ("", found["stem"]):
            raise Refused("the download mixes assignments")
        person = Person(BLACKBOARD, username, names.get(found["stem"], ""))
        return Label(
            person, found["file"], _time(found["time"], ["%Y-%m-%d-%H-%M-%S"], found["time"])
        )

    return read


def _brightspace(found: re.Match[str]) -> Label:
    person = Person(BRIGHTSPACE, found["id"], found["name"], found.string[: found.start("file")])
    return Label(person, found["file"], english_time(found["time"]), login=found["login"] or "")


def english_time(text: str) -> datetime:
    """Never a date such as 01/02/2027, whose order differs from one country to the next."""
    if not (parts := _ENGLISH_TIME.fullmatch(" ".join(text.replace(",", " ").split()))):
        raise _not_a_date(text)
    # Moodle has written 22:15 PM.
    half = parts["half"] if 0 < int(parts["hour"]) <= 12 else None
    clock = f"{parts['hour']}:{parts['minute']}:{parts['second'] or 0}{half or ''}"
    formats = [f"{day} {'%I:%M:%S%p' if half else '%H:%M:%S'}" for day in _DAYS]
    return _time(f"{parts['day']} {clock}", formats, text)


def _time(text: str, formats: Iterable[str], as_written: str) -> datetime:
    for spelling in formats:
        try:
            return datetime.strptime(text, spelling)
        except ValueError:
            continue
    raise _not_a_date(as_written)


def _not_a_date(text: str) -> Refused:
    return Refused(f"{text!r} is not a date in English")


# Canvas comes last because its pattern is loose enough to fit some of the others' names.
NAMINGS = (
    Naming(MOODLE, _MOODLE, lambda _: _moodle),
    Naming(BLACKBOARD, _BLACKBOARD, _blackboard),
    Naming(BRIGHTSPACE, _BRIGHTSPACE, lambda _: _brightspace, own_files=("index.html",)),
    Naming(CANVAS, _CANVAS, lambda _: _canvas),
)


def recognise(names: Iterable[str]) -> tuple[Naming, str] | None:
    """The naming that most files follow, and the outer folder that they lie in, if any."""
    votes = Counter(filter(None, map(_vote, names)))
    return votes.most_common(1)[0][0] if votes else None


def _vote(name: str) -> tuple[Naming, str] | None:
    for outer in ("", name[: name.find("/") + 1]):
        for naming in NAMINGS:
            if naming.pattern.fullmatch(name.removeprefix(outer)):
                return naming, outer
    return None
