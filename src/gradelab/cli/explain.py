"""The command that says why a student lost marks."""

import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gradelab.cli.common import Assignment, NoSandbox, finish, open_course, printable
from gradelab.model.states import Outcome
from gradelab.reports.numbers import counted, number

if TYPE_CHECKING:
    from gradelab.model.explanation import Explanation, Failure
    from gradelab.model.grades import StudentGrade
    from gradelab.teaching.explain import Explained

_LABEL_WIDTH = 17


def explain(
    assignment: Assignment,
    student: Annotated[
        str | None, typer.Argument(help="The student; all if left out.", show_default=False)
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print it as JSON.")] = False,
    no_sandbox: NoSandbox = False,
) -> None:
    """Show every failed check, hidden ones too, with its input and result. No score changes."""
    course = open_course(no_sandbox)
    name = course.assignment(assignment)
    from gradelab.cli.results import as_data
    from gradelab.teaching.explain import explain_assignment

    explained = explain_assignment(course, name, [student] if student else [])
    entries = as_data(explained.run)
    if as_json:
        for entry in entries:
            for title, exercise in entry["exercises"].items():
                exercise.update(asdict(explained.exercises[_owner(entry)][title]))
        print(json.dumps(entries))
    else:
        print("\n\n".join("\n".join(_student(entry, explained)) for entry in entries))
    if ungraded := explained.run.regraded:
        print(
            f"{counted(ungraded, 'submission')} had to be graded afresh for this, and nothing "
            f"was stored. To store it, run: gradelab grade {name}",
            file=sys.stderr,
        )
    finish(explained.run.needs_attention)


def _owner(entry: dict[str, Any]) -> str:
    return str(entry.get("handed_in_by", entry["student"]))


def _student(entry: dict[str, Any], explained: "Explained") -> Iterator[str]:
    student, score = entry["student"], entry["score"]
    standing = entry["status"] if score is None else _out_of(score, entry["max_score"])
    yield printable(f"{student}: {standing}")
    if student in explained.run.missing:
        yield "  Nothing was handed in."
    for note in entry["notes"]:
        yield from _labelled("  note", note)
    if grade := explained.grades.get(student):
        yield from _by_people(grade, explained)
    for title, exercise in entry["exercises"].items():
        if exercise["outcome"] is not Outcome.PASSED:
            what = exercise["mistake"] or exercise["outcome"].replace("_", " ")
            points = _out_of(exercise["score"], exercise["max_score"])
            yield from ("", printable(f"  {title}: {points}, {what}"))
            yield from _exercise(explained.exercises[_owner(entry)][title])


def _by_people(grade: "StudentGrade", explained: "Explained") -> Iterator[str]:
    """The marks that were lost, or won back, other than by a check."""
    for cell in grade.result.cell_scores if grade.result else ():
        key = cell.notebook, cell.cell
        given, usual = grade.scores.get(key), cell.max_score if cell.manual else cell.score
        if given != usual:
            mark = "not marked yet" if given is None else _out_of(given, cell.max_score)
            text = f"{explained.run.spec.titles[key]}: {mark}\n{grade.comments.get(key, '')}"
            yield from _labelled("  by hand", text)
    if grade.penalty:
        yield from _labelled("  late penalty", number(grade.penalty))


def _exercise(explanation: "Explanation") -> Iterator[str]:
    yield from _labelled("    hint", explanation.hint)
    for suspect in explanation.suspects:
        yield from _labelled("    suspect", f"line {suspect.line}: {suspect.text.strip()}")
    for failure in explanation.failures:
        yield from _failure(failure)


def _failure(failure: "Failure") -> Iterator[str]:
    yield printable(f"    {failure.check} ({'hidden' if failure.hidden else 'public'})")
    call = f"{failure.function}({failure.arguments})" if failure.arguments else failure.function
    for label, text in {
        "asks that": failure.description,
        "called": call,
        "result": failure.result,
        "expected": failure.expected,
        "reason": "" if failure.traceback.endswith(failure.reason) else failure.reason,
        "output": failure.output,
        "traceback": failure.traceback,
    }.items():
        yield from _labelled(f"      {label}", text)


def _labelled(label: str, text: str) -> Iterator[str]:
    """Every line is indented, so that a student's text cannot pose as another's result."""
    for line in text.rstrip().expandtabs().splitlines():
        yield f"{label:{_LABEL_WIDTH}}{printable(line)}"
        label = ""


def _out_of(score: float, most: float) -> str:
    return f"{number(score)}/{number(most)}"
