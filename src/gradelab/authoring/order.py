"""A lesson may be given an answer as a helper only by an assignment that comes before it."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence

from gradelab.course.config_files import CONFIG_FILE
from gradelab.course.layout import Course
from gradelab.errors import GradelabError
from gradelab.notebooks.code import Program, defined_names, statements
from gradelab.notebooks.expand import holds_answer, read_solutions, solution_imports
from gradelab.notebooks.read import read_notebook

# A number, and a single letter that follows it as in hw1b, are steps of a series.
_STEP = re.compile(r"(\d+)([a-zA-Z](?![a-zA-Z]))?")


def check_helpers(course: Course, assignment: str) -> None:
    """Only the build asks this. What students already have must still be graded."""
    order = course.settings.order
    for module, name in borrowed_answers(course, assignment):
        is_not_taught = module in course.settings.not_taught and not course.notebooks(module)
        if is_not_taught or f"{module}.{name}" in course.settings.given_away:
            continue
        earlier = comes_before(module, assignment, order)
        what = f"{name} from solutions/{module}.py"
        if earlier is None:
            raise GradelabError(
                f"{assignment} could give away {what}: it is not known which of the two comes "
                f"first. In {CONFIG_FILE}, list both in the order you teach them: "
                "c.Gradelab.order = [...]"
            )
        if not earlier:
            raise GradelabError(
                f"{assignment} would give away {what}, which comes later. Take helpers from an "
                f"earlier assignment, or correct c.Gradelab.order in {CONFIG_FILE}."
            )


def comes_before(first: str, second: str, order: Sequence[str]) -> bool | None:
    """None when that is neither stated, nor evident from the numbers of one series."""
    if order:
        return order.index(first) < order.index(second) if {first, second} <= {*order} else None
    for index, (ours, theirs) in enumerate(zip(_parts(first), _parts(second), strict=False)):
        if ours != theirs:
            is_step = index % 3 != 0 and ours and theirs
            return ours < theirs if is_step else None
    return None


def in_teaching_order(course: Course) -> list[str]:
    """Those that the course does not place come last, by their numbers."""
    assignments, order = course.assignments(), course.settings.order
    unplaced = sorted(set(assignments) - set(order), key=_parts)
    return [name for name in order if name in assignments] + unplaced


def _parts(name: str) -> list[str]:
    """Text, number, letter, text and so on, with numbers padded so that they sort by value."""
    parts = [part or "" for part in _STEP.split(name.lower())]
    return [part.zfill(20) if part.isdigit() else part for part in parts]


def borrowed_answers(course: Course, assignment: str) -> Iterator[tuple[str, str]]:
    """Other assignments' answers that the lesson imports, or that what it imports relies on."""
    sources = [
        cell.source
        for path in course.notebooks(assignment)
        for cell in read_notebook(path.name, path.read_bytes())
        if cell.kind == "code" and "instructor" not in cell.tags
    ]
    in_lesson = {name for source in sources for name in defined_names(source)}
    pending = [item for source in sources for item in _imported(statements(source))]
    seen = set()
    while pending:
        module, name = item = pending.pop()
        path = course.root / "solutions" / f"{module}.py"
        if item in seen or not path.is_file():
            continue
        seen.add(item)
        source = read_solutions(path)
        is_answer, program = holds_answer(source, name), Program([source])
        if is_answer and module != assignment:
            yield item
        if is_answer and module == assignment:
            continue  # Students get only its stub.
        for needed in program.needs(name, in_lesson) - in_lesson:
            binding = [program.bindings[needed]] if needed in program.bindings else []
            pending += [(module, needed), *_imported(binding, only=needed)]


def _imported(nodes: Iterable[ast.stmt], only: str = "") -> list[tuple[str, str]]:
    return [
        (module, alias.name)
        for module, node in solution_imports(nodes)
        for alias in node.names
        if only in ("", alias.asname or alias.name)
    ]
