"""One submission as it is compared: the student's own text by exercise, with its traits."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, partial

from gradelab.grading.handed_in import HandedIn, find_work
from gradelab.grading.spec import GradingSpec
from gradelab.model.limits import MEGABYTE
from gradelab.model.results import Result
from gradelab.model.states import Outcome
from gradelab.notebooks.cells import Template, TemplateCell
from gradelab.notebooks.modules import module_text, own_names
from gradelab.notebooks.rebuilt import RebuiltCell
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
    def __init__(self, spec: GradingSpec, stubs: Mapping[str, str]) -> None:
        """`stubs` are the modules that students fill in, as they were handed out."""
        self._spec = spec
        cells = [(template, cell) for template in spec.templates for cell in template.cells]
        given = [self._source(t, c, c.released) for t, c in cells if c.kind == "code"]
        given += map(Source, stubs.values())
        helpers = (module_text(c) for n, c in spec.given_files.items() if n.endswith(".py"))
        self._handout = Handout(
            [*(source.text for source in given), *helpers],
            [cell.released for _, cell in cells if cell.kind != "code"],
        )
        self._asked = {name for _, cell in cells if cell.is_answer for name in cell.defines}
        self._asked |= {name for stub in stubs.values() for name in own_names(stub)}
        self._has_answer_cells = any(cell.is_answer for _, cell in cells)
        self._stubs = {
            title: code_answer(text, self._handout)
            for title, text in code_by_exercise(given, self._asked, lambda _: False).items()
        }
        self._code = cache(self._code_answer)
        self._prose = cache(partial(prose_answer, handout=self._handout))

    def read(self, student: str, files: Mapping[str, bytes]) -> Work:
        """Raises Unreadable where grading would."""
        found = find_work(self._spec, files)
        modules = self._modules(found)
        has_attempt = any(choice.notebook.attempts for choice in found.choices)
        if (
            self._has_answer_cells
            and not has_attempt
            and not modules.keys() & self._spec.students_own
        ):
            # All else in it may be an earlier version of the handout.
            return Work(student, {}, {})
        sources, texts = list(map(Source, modules.values())), defaultdict(list)
        for choice in found.choices:
            for cell in filter(_is_own, choice.notebook.cells):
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

    def _modules(self, found: HandedIn) -> dict[str, str]:
        scripts = {choice.file.rpartition("/")[2] for choice in found.choices}
        texts = {
            name: module_text(content)
            for name, content in found.files.items()
            if name.endswith(".py") and name.rpartition("/")[2] not in scripts
            if len(content) <= self._spec.limits.code_mb * MEGABYTE
        }
        return {name: text for name, text in texts.items() if not self._handout.holds(text)}

    def _code_answer(self, title: str, text: str) -> Answer:
        answer = code_answer(text, self._handout)
        if stub := self._stubs.get(title):
            for aspect in (Aspect.LOGIC, Aspect.IDIOMS):
                own = answer.traits[aspect].lines
                for trait in own.keys() & stub.traits[aspect].lines:
                    del own[trait]
        return answer


def _is_own(cell: RebuiltCell) -> bool:
    given = cell.template_cell
    if given and not given.is_answer and given.kind != "code" and given.released not in cell.source:
        return False  # The instructor has reworded it since.
    return cell.is_students and cell.is_written_by_student


def _not_empty(answers: dict[str, Answer]) -> dict[str, Answer]:
    return {title: a for title, a in answers.items() if any(t.size for t in a.traits.values())}
