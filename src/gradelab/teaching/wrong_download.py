"""Tell when a download belongs to another assignment than the one that was named."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath

from gradelab.course.layout import Course
from gradelab.course.specs import load_spec
from gradelab.errors import GradelabError, Unreadable
from gradelab.model.limits import MEGABYTE
from gradelab.notebooks.choose import choose, is_notebook
from gradelab.notebooks.read import read_notebook
from gradelab.platforms.downloads import Handin

_SAMPLE = 25
_LEAST_LIKENESS = 0.25
_NAME_BONUS = 0.1

_Lines = Mapping[str, frozenset[str]]
"""The lines of each notebook, by the name of its file."""


def refuse_another_assignments(
    course: Course, assignment: str, download: Path | str, handins: Sequence[Handin]
) -> None:
    """The class decides, not one student: a single wrong file is found when it is graded."""
    last = list({handin.student: handin for handin in handins}.values())
    sample = last[:: len(last) // _SAMPLE + 1]
    sources = {
        name: _lines({path.name: path.read_bytes() for path in course.notebooks(name)})
        for name in dict.fromkeys([assignment, *course.assignments()])
    }
    votes: Counter[str] = Counter()
    has_notebooks = has_code = False
    for handin in sample:
        lines = _lines(code := _code(course, handin))
        has_notebooks, has_code = has_notebooks or bool(lines), has_code or bool(code)
        likeness = {name: _likeness(lines, source) for name, source in sources.items()}
        if max(likeness.values()) > _LEAST_LIKENESS:
            votes[max(likeness, key=likeness.__getitem__)] += 1
    step = f"Nothing was collected. If it is meant for {assignment}, add --force."
    if votes and votes[other := votes.most_common(1)[0][0]] > votes[assignment]:
        raise GradelabError(f"{download} holds the notebooks of {other}. {step}")
    is_suspect = not votes and (has_notebooks or (not has_code and len(last) > 1))
    if is_suspect and not any(_can_be_graded(course, assignment, handin) for handin in sample):
        raise GradelabError(f"{download} holds no work on {assignment}. {step}")


def _code(course: Course, handin: Handin) -> dict[str, bytes]:
    """Its notebooks and scripts, as far as one submission may hold them."""
    code, room = {}, course.limits().submission_mb * MEGABYTE
    for name, path in handin.files.items():
        if is_notebook(name) or name.lower().endswith(".py"):
            room -= path.stat().st_size
            code[name] = path.read_bytes() if room >= 0 else b""
    return code


def _lines(files: Mapping[str, bytes]) -> _Lines:
    found = {}
    for name, content in files.items():
        try:
            cells = read_notebook(name, content)
        except Unreadable:
            continue
        lines = (line.strip() for cell in cells for line in cell.source.splitlines())
        found[PurePosixPath(name).name] = frozenset(lines)
    return found


def _likeness(handed_in: _Lines, source: _Lines) -> float:
    """Assignments can share their cells' ids and their functions' names, but not all their text."""
    shares = (
        len(mine & theirs) / (len(mine | theirs) or 1) + (_NAME_BONUS if name == given else 0)
        for name, mine in handed_in.items()
        for given, theirs in source.items()
    )
    return max(shares, default=0)


def _can_be_graded(course: Course, assignment: str, handin: Handin) -> bool:
    try:
        choose(load_spec(course, assignment).templates, _code(course, handin))
    except Unreadable:
        return False
    return True
