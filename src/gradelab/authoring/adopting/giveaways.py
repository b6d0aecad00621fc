"""Find the answers that lessons would hand out before they are due, in a new order."""

import ast
import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from gradelab.authoring.order import borrowed_answers, comes_before
from gradelab.course.files import read_folder
from gradelab.course.layout import Course
from gradelab.course.regions import solution_spans
from gradelab.errors import GradelabError
from gradelab.notebooks.code import statements
from gradelab.notebooks.expand import expand
from gradelab.notebooks.read import read_notebook

# Less than this is a formula that any lesson may use, unless it goes by the exercise's name.
_SHORTEST_TELLING = 80
_SHARE_OF_AN_ANSWER = 0.75


@dataclass(frozen=True, order=True)
class Giveaway:
    by: str
    lesson: str
    answer: str

    @property
    def listed_as(self) -> str:
        """In c.Gradelab.given_away."""
        return f"{self.lesson}.{self.answer}"


@dataclass
class _Code:
    """Without white space, so that a change of layout hides nothing."""

    given: str = ""
    answers: dict[str, list[str]] = field(default_factory=dict)


def giveaways(source: Course, lessons: Sequence[str]) -> list[Giveaway]:
    found, code = set(), {}
    for position, lesson in enumerate(lessons):
        with contextlib.suppress(GradelabError):  # Then it does not build, and reaches no student.
            borrowed = borrowed_answers(source, lesson)
            found |= {Giveaway(lesson, *each) for each in borrowed if each[0] in lessons[position:]}
            code[lesson] = _code(source, lesson)
    for first, second in combinations(code, 2):
        # What the author's own order shows is the author's choice.
        if comes_before(first, second, source.settings.order) is not True:
            found |= {Giveaway(first, second, n) for n in _written_out(code[first], code[second])}
    return sorted(found)


def _written_out(first: _Code, second: _Code) -> Iterator[str]:
    for name, lines in second.answers.items():
        shown = sum(len(line) for line in lines if line in first.given)
        is_named = f"def{name}(" in first.given and name not in first.answers
        is_telling = is_named or shown >= _SHORTEST_TELLING
        if shown and is_telling and shown >= _SHARE_OF_AN_ANSWER * sum(map(len, lines)):
            yield name


def _code(source: Course, lesson: str) -> _Code:
    code = _Code()
    for text, whole_answer in _texts(source, lesson):
        lines = ["".join(line.split()) for line in text.split("\n")]
        spans = solution_spans(source, text)
        if whole_answer and not spans:
            spans = [slice(0, len(lines))]
        for span in spans:
            name = _function_around(text, span) or whole_answer or "a module"
            answer = [line for line in lines[span] if line and not line.startswith("#")]
            code.answers.setdefault(name, []).extend(answer)
            lines[span] = [""] * len(lines[span])
        code.given += "".join(lines)
    return code


def _texts(source: Course, lesson: str) -> Iterator[tuple[str, str]]:
    """Each cell and module, with its id if it is an answer."""
    for path in source.notebooks(lesson):
        for cell in read_notebook(path.name, path.read_bytes()):
            if "instructor" not in cell.tags:
                text = expand(cell, lesson, source.root / "solutions")
                yield text, cell.grade_id if cell.is_answer else ""
    folder = source.path("source", lesson)
    for content in read_folder(folder, source.ignored, wanted=lambda n: n.endswith(".py")).values():
        yield content.decode(errors="replace"), ""


def _function_around(text: str, span: slice) -> str:
    for node in statements(text):
        is_around = node.lineno <= span.stop and span.start < (node.end_lineno or 0)
        if is_around and isinstance(node, ast.FunctionDef | ast.ClassDef):
            return node.name
    return ""
