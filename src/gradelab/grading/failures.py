"""Run a submission again, and keep all that is known of each failure. For the instructor."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from gradelab.grading.cell_outputs import outputs_of
from gradelab.grading.submission import NotebookRun, SubmissionGrader
from gradelab.grading.tracebacks import place_in, traceback_text
from gradelab.model.explanation import Failure
from gradelab.model.grades import CellKey
from gradelab.model.results import CellScore
from gradelab.model.states import Outcome
from gradelab.runner.executed import cell_file


@dataclass(frozen=True)
class FindFailures:
    files: Mapping[str, bytes]

    def run(self, grader: SubmissionGrader) -> dict[CellKey, list[Failure]]:
        return {
            (cell.notebook, cell.cell): list(_failures(cell, run, grader))
            for run in grader.runs(self.files)
            for cell in run.cell_scores
            if not cell.manual and cell.outcome not in (Outcome.PASSED, Outcome.NOT_ATTEMPTED)
        }


def _failures(cell: CellScore, run: NotebookRun, grader: SubmissionGrader) -> Iterator[Failure]:
    verdict = run.verdicts.get(cell.name)
    if verdict is None:
        yield _of_assert_cell(cell, run, grader)
    elif verdict.failed:
        from gradelab.grading.failed_checks import failed_checks  # It brings pytest.

        yield from failed_checks(verdict, grader.rules.key.proof(cell.name), run.executed)
    else:
        error = verdict.code.failure_to_define(cell.name, with_message=True)
        raised = run.executed.error_in_cell_of(cell.name, len(run.executed.notebook.cells))
        traceback = traceback_text(raised, run.executed) if raised else str(error or "")
        yield Failure(cell.cell, reason=cell.hint, traceback=traceback)


def _of_assert_cell(score: CellScore, run: NotebookRun, grader: SubmissionGrader) -> Failure:
    executed = run.executed
    cells = enumerate(executed.notebook.cells)
    index, cell = next((i, c) for i, c in cells if c.is_test and c.grade_id == score.cell)
    ran, file = executed.runs[index], cell_file(index)
    lines = [frame.line for e in ran.errors for frame in e.traceback if frame.file == file]
    lines += [line for line, _ in ran.stops]
    hidden = cell.has_hidden_tests
    if lines and cell.template_cell:
        failing = cell.source.split("\n")[lines[0] - 1 : lines[0]]
        hidden = hidden and not set(failing) <= set(cell.template_cell.released.split("\n"))
    tracebacks = [traceback_text(error, executed) for error in ran.errors]
    tracebacks += [str(place_in(executed, file, line) or "") for line, _ in ran.stops]
    outputs = outputs_of(executed, index, grader.spec.limits)
    return Failure(
        score.cell,
        hidden,
        reason="" if ran.errors else score.hint or "The cell awards only part of its points.",
        output="".join(output.get("text", "") for output in outputs),
        traceback="\n".join(tracebacks),
    )
