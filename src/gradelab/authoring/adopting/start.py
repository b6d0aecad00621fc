"""Start a course from another's lessons."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from gradelab.authoring.adopting.carried_settings import carried_settings
from gradelab.authoring.adopting.giveaways import Giveaway, giveaways
from gradelab.authoring.adopting.merging import fault_in
from gradelab.authoring.adopting.origin import lasting_address, opened
from gradelab.authoring.adopting.record import Adoption, write_adoption
from gradelab.authoring.adopting.seeds import with_seeds
from gradelab.authoring.adopting.selection import lesson_files
from gradelab.authoring.order import in_teaching_order
from gradelab.authoring.scaffold import new_seed, require_empty, start_course
from gradelab.course.config_files import CONFIG_FILE
from gradelab.course.layout import Course
from gradelab.errors import GradelabError, WrongCall
from gradelab.folders import write_files


def adopt(folder: Path, address: str, typed: Sequence[str], *, give_away: bool) -> list[str]:
    """The lessons that were taken, in order. Nothing is written unless all can be."""
    require_empty(folder)
    with opened(address) as source:
        lessons = source.chosen(typed) if typed else in_teaching_order(source)
        if twice := [lesson for lesson in lessons if lessons.count(lesson) > 1]:
            raise WrongCall(f"{twice[0]} is named twice. Name each assignment once.")
        adoption = Adoption(lasting_address(address), {lesson: new_seed() for lesson in lessons})
        files = offered(source, adoption.seeds)
        for name in (name for name in files if name.endswith((".ipynb", "/test_hidden.py"))):
            if fault := fault_in(name, files[name]):
                raise GradelabError(
                    f"The source's {name} {fault}. Mend it, or leave its lesson out."
                )
        early = giveaways(source, lessons)
        unmeant = [e for e in early if e.listed_as not in source.settings.given_away]
    if unmeant and not give_away:
        raise WrongCall(_refusal(unmeant))
    start_course(folder)
    config = (folder / CONFIG_FILE).read_bytes() + files[CONFIG_FILE] + _order(lessons, early)
    write_files(folder, files | {CONFIG_FILE: config})
    write_adoption(folder, adoption, files)
    return lessons


def offered(source: Course, seeds: Mapping[str, str], had: Iterable[str] = ()) -> dict[str, bytes]:
    """What the source has for these lessons. Of the configuration it is only a part."""
    lessons = sorted(seeds)
    files = with_seeds(lesson_files(source, lessons), seeds)
    return files | {CONFIG_FILE: carried_settings(source, lessons, [*files, *had])}


def _order(lessons: Sequence[str], early: Sequence[Giveaway]) -> bytes:
    lines = ["", "c.Gradelab.order = [", *(f"    {lesson!r}," for lesson in lessons), "]"]
    if answers := sorted({each.listed_as for each in early}):
        lines.append(f"c.Gradelab.given_away = {answers!r}")
    return "\n".join([*lines, ""]).encode()


def _refusal(early: Sequence[Giveaway]) -> str:
    lines = [f"{e.by} would give away {e.answer}, an answer of {e.lesson}." for e in early]
    step = (
        "Nothing was written. Put an answer's own lesson first, or leave one of the two out. "
        "To keep this order and hand out those answers, add --give-away."
    )
    return "\n".join([*lines, step])
