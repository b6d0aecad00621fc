"""The command that lists what each student has handed in, and chooses what counts."""

import json
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gradelab.cli.common import Assignment, near, open_course, printable
from gradelab.cli.lists import aligned
from gradelab.errors import WrongCall

if TYPE_CHECKING:
    from gradelab.gradebook.store import Store
    from gradelab.teaching.attempts import ListedAttempt


def attempts(
    assignment: Assignment,
    student: Annotated[
        str | None, typer.Argument(help="Only this student.", show_default=False)
    ] = None,
    choose: Annotated[
        int | None,
        typer.Option(metavar="N", help="Make attempt N count, whatever arrives later."),
    ] = None,
    latest: Annotated[
        bool, typer.Option("--latest", help="Undo the choice: the latest attempt counts.")
    ] = False,
    accept_time: Annotated[
        bool, typer.Option("--accept-time", help="Let a time that is in doubt stand.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the list as JSON.")] = False,
) -> None:
    """List every attempt that was collected, or choose which one counts."""
    course = open_course()
    name = course.assignment(assignment)
    if choose is not None and latest:
        raise WrongCall("Give either --choose or --latest.")
    from gradelab.gradebook.store import Store
    from gradelab.teaching import attempts as kept

    store, said = Store(course, name), []
    store.finish_interrupted()
    students = kept.students_to_list(store, student)
    is_choice = choose is not None or latest
    if is_choice or accept_time:
        if not student:
            example = f"gradelab attempts {name} {students[0]} --latest"
            raise WrongCall(f"Name the student, as in: {example}")
        student = kept.whose_attempts(store, student)
        if is_choice:
            said.append(_choose(store, student, choose, students))
        if accept_time:
            kept.accept_time(store, student)
            said.append(f"The time of {student}'s work stands as it is in submitted/.")
    rows = kept.listed(store, students)
    print(json.dumps(list(map(_as_data, rows))) if as_json else _as_table(rows))
    if said:
        typer.echo(printable(f"{' '.join(said)} Next: gradelab grade {name}"), err=as_json)
    elif not as_json:
        folder = near(store.history.folder)
        print(f"\nKept in {folder}. To choose: gradelab attempts {name} STUDENT --choose N")


def _choose(store: "Store", student: str, wanted: int | None, group: list[str]) -> str:
    """Returns what to say. After --latest, a partner's work may be the one that counts."""
    from gradelab.teaching.attempts import choose, listed

    number = choose(store, student, wanted)
    if counting := next((row for row in listed(store, group) if row.counts), None):
        student, number = counting.student, counting.attempt.number
    if wanted is None:
        return f"Attempt {number} of {student} counts, until newer work is collected."
    return f"Attempt {number} of {student} counts, even over newer work (undo: --latest)."


def _as_data(row: "ListedAttempt") -> dict[str, Any]:
    attempt = row.attempt
    return {
        "student": row.student,
        "attempt": attempt.number,
        "counts": row.counts,
        "chosen": row.chosen,
        "origin": attempt.origin,
        "source": attempt.source,
        "repairs": attempt.repairs,
        "submitted_utc": row.submitted and row.submitted.isoformat(" ", "seconds"),
        "collected_utc": attempt.collected.isoformat(" ", "seconds"),
        "late": attempt.late,
        "doubt": attempt.doubt,
        "folder": str(row.folder),
    }


def _as_table(listed: list["ListedAttempt"]) -> str:

    rows = [["student", "attempt", "", "handed in (UTC)", "from"]]
    for row in listed:
        standing = "chosen" if row.chosen else "counts" if row.counts else ""
        time = f"{row.submitted:%Y-%m-%d %H:%M:%S}" if row.submitted else "unknown"
        rows.append([row.student, str(row.attempt.number), standing, time, _origin(row)])
    return aligned(rows)


def _origin(row: "ListedAttempt") -> str:
    from gradelab.gradebook.attempts import Origin

    attempt = row.attempt
    words = {
        Origin.EXCHANGE: ["the exchange"],
        Origin.DOWNLOAD: [f"{attempt.platform}, {attempt.source}"],
        Origin.FOUND: [
            f"attempt {attempt.repairs}, changed by hand" if attempt.repairs else "submitted/"
        ],
    }[attempt.origin]
    if attempt.late:
        words.append("marked late")
    if attempt.doubt:
        words.append(attempt.doubt.replace("_", " "))
    if row.order_unknown:
        words.append("order unknown")
    return ", ".join(words)
