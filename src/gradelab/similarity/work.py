"""One submission as it is compared: the student's own text by exercise, with its traits."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, partial

from gradelab.grading.handed_in import HandedIn, find_work
from gradelab.grading.spec import GradingSpec
from gradelab.model.limits import MEGABYTE
from gradelab.model.results import Result
from gradelab.model.states import Outcome
from gradelab.notebooks.cells import Template, TemplateCell
from gradelab.notebooks.modules import module_text, own_names
from gradelab.similarity.answers import OTHER_CODE, OTHER_TEXT, Source, code_by_exercise
from gradelab.similarity.traits import Answer, Aspect, Handout, code_answer, prose_answer


@dataclass
class Work:
    student: str
    code: dict[str, Answer]
    prose: dict[str, Answer]
    """Like `code`, by exercise."""
    mistakes: dict[str, str] = field(default_factory=dict)
    """For each exercise that was graded as wrong, a digest of its wrong results."""
    is_earlier: bool = False
    """Whether it comes from another term."""

    @property
    def is_blank(self) -> bool:
        return not self.code and not self.prose

    def note_mistakes(self, result: Result) -> None:
        wrong = (s for s in result.cell_scores if s.outcome in (Outcome.FAILED, Outcome.ERROR))
        self.mistakes = {score.name: score.signature for score in wrong if score.signature}


class WorkReader:
    def __init__(self, spec: GradingSpec) -> None:
        self._spec = spec
        cells = [(template, cell) for template in spec.templates for cell in template.cells]
        modules = {n: module_text(c) for n, c in spec.support.items() if n.endswith(".py")}
        # The instructor's copy of a file that students edit may be the solution.
        stubs = {n: t for n, t in modules.items() if n not in spec.students_own} | spec.module_stubs
        given = [self._source(t, c, c.released) for t, c in cells if c.kind == "code"]
        given += map(Source, spec.module_stubs.values())
        self._handout = Handout(
            [*(source.text for source in given), *stubs.values()],
            [cell.released for _, cell in cells if cell.kind != "code"],
        )
        self._asked = {name for _, cell in cells if cell.is_answer for name in cell.defines}
        self._asked |= {n for path in spec.students_own for n in own_names(modules.get(path, ""))}
        self._has_answer_cells = any(cell.is_answer for _, cell in cells)
        self._given = {
            title: code_answer(text, self._handout).traits[Aspect.LOGIC].lines
            for title, text in code_by_exercise(given, self._asked, lambda _: False).items()
        }
        self._code = cache(self._code_answer)
        self._prose = cache(partial(prose_answer, handout=self._handout))

    def read(self, student: str, files: Mapping[str, bytes]) -> Work:
        """Raises Unreadable where grading would."""
        found = find_work(self._spec, files)
        sources, texts = list(self._modules(found)), defaultdict(list)
        has_attempt = bool(sources) or any(choice.notebook.attempts for choice in found.choices)
        if self._has_answer_cells and not has_attempt:
            # All else in it may be an earlier version of the handout.
            return Work(student, {}, {})
        for choice in found.choices:
            for cell in choice.notebook.cells:
                if cell.is_students and cell.is_written_by_student:
                    source = self._source(choice.notebook.template, cell.template_cell, cell.source)
                    if cell.kind == "code":
                        sources.append(source)
                    else:
                        title = OTHER_TEXT if source.title == OTHER_CODE else source.title
                        texts[title].append(cell.source)
        code = code_by_exercise(sources, self._asked, self._handout.holds)
        return Work(
            student,
            _not_empty({title: self._code(title, text) for title, text in code.items()}),
            _not_empty({title: self._prose("\n\n".join(own)) for title, own in texts.items()}),
        )

    def _source(self, template: Template, cell: TemplateCell | None, text: str) -> Source:
        if not cell or not cell.is_answer:
            return Source(text)
        if len(self._spec.templates) > 1:
            return Source(text, f"{template.name}/{cell.grade_id}", cell.defines)
        return Source(text, cell.grade_id, cell.defines)

    def _modules(self, found: HandedIn) -> Iterator[Source]:
        scripts = {choice.file.rpartition("/")[2] for choice in found.choices}
        for name, content in found.files.items():
            if name.endswith(".py") and name.rpartition("/")[2] not in scripts:
                text = module_text(content)
                is_unchanged = content == self._spec.support.get(name) and (
                    name not in self._spec.module_stubs
                )
                is_too_long = len(content) > self._spec.limits.code_mb * MEGABYTE
                if not (is_unchanged or is_too_long or self._handout.holds(text)):
                    yield Source(text)

    def _code_answer(self, title: str, text: str) -> Answer:
        answer = code_answer(text, self._handout)
        logic = answer.traits[Aspect.LOGIC].lines
        for shape in logic.keys() & self._given.get(title, ()):
            del logic[shape]
        return answer


def _not_empty(answers: dict[str, Answer]) -> dict[str, Answer]:
    return {title: a for title, a in answers.items() if any(t.size for t in a.traits.values())}
