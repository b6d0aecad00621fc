"""Answers as a CSV file, for markers who cannot reach this machine."""

from collections.abc import Iterator, Sequence

from gradelab.errors import GradelabError
from gradelab.gradebook.entries import Entry
from gradelab.marking.answers import ShownCell
from gradelab.marking.desk import Desk
from gradelab.marking.marks import mark_of, version_of
from gradelab.marking.names import Names
from gradelab.marking.questions import Question
from gradelab.marking.queue import Queue
from gradelab.marking.sheet_cells import (
    TO_FILL,
    Heading,
    Ticket,
    fingerprint,
    inert,
    letter,
    question_code,
    value_of,
)
from gradelab.model.grades import CellKey
from gradelab.model.rubrics import MarkState, Rubric, Scoring
from gradelab.platforms.table import csv_text
from gradelab.reports.numbers import number

# Excel holds 32,767 characters in a cell, which limits both an answer and a row's key.
_LONGEST_TEXT, _MOST_IN_A_ROW = 30_000, 500
_Row = dict[Heading, str | float | None]


def answers_sheet(desk: Desk, keys: Sequence[CellKey] = (), names: bool = False) -> bytes:
    """Of these questions, or of all that a person marks. With names, no answers share a row."""
    questions = [desk.question(key) for key in keys] or [q for q in desk.questions() if q.manual]
    if not questions:
        raise GradelabError(f"{desk.assignment} has no question that is marked by hand.")
    rows: list[_Row] = []
    naming = Names(desk.course, desk.assignment, shown=names)
    for question in questions:
        rows += _guide(question, desk.rubric(question.key))
        with desk.queue(question.key) as queue:
            size = 1 if names else _MOST_IN_A_ROW
            for group in (list(each.items()) for each in queue.groups()):
                parts = (dict(group[n : n + size]) for n in range(0, len(group), size))
                rows += [_row(question, queue, part, naming) for part in parts]
    headings = [h for h in Heading if names or h not in (Heading.STUDENT, Heading.NAME)]
    cells = [[_cell(row.get(heading)) for heading in headings] for row in rows]
    # Without the byte-order mark, Excel does not take the file for UTF-8.
    return csv_text([headings, *cells]).encode("utf-8-sig", errors="replace")


def _cell(value: str | float | None) -> str | float | None:
    if isinstance(value, str):
        return inert(value) or None
    if value is not None and float(value).is_integer():
        return int(value)
    return value


def _guide(question: Question, rubric: Rubric) -> Iterator[_Row]:
    items = [
        f"{letter(item.id)} ({item.points:+g}{' extra credit' if item.extra else ''}): {item.text}"
        for item in rubric.items
    ]
    if items and rubric.scoring is Scoring.DEDUCT:
        items.insert(0, "Items count down from full marks.")
    for label, text in {
        "Question": question.prompt,
        "Model answer": question.model_answer.source if question.model_answer else "",
        "Rubric": "\n".join([*items, rubric.guidance]).strip(),
    }.items():
        if text:
            text = text[:_LONGEST_TEXT]
            yield {Heading.QUESTION: question.title, Heading.LABEL: label, Heading.ANSWER: text}


def _row(question: Question, queue: Queue, group: dict[str, Entry], names: Names) -> _Row:
    student, entry = next(iter(group.items()))
    mark, is_blank = mark_of("", entry), queue.work.is_blank(student, question.key)
    shown = () if is_blank else queue.work.cells(student, question.key)
    text = "\n\n".join(part for each in shown for part in _texts(each) if part.strip())
    name = queue.names(student)[student]
    text = names.unsigned(text, student, name)
    is_to_confirm = mark.state is MarkState.TO_CONFIRM
    notes = {
        "Left blank.": is_blank,
        f"{len(group)} students gave this answer.": len(group) > 1,
        f"An earlier attempt had {number(mark.score or 0)}.": is_to_confirm,
        "It may be anywhere in the notebook.": queue.work.gist(student, question.key).elsewhere,
        "It has a picture that the sheet cannot show.": any(map(_has_picture, shown)),
        "It is too long for a cell, and is cut short.": len(text) > _LONGEST_TEXT,
    }
    row: _Row = {
        Heading.QUESTION: question.title,
        Heading.LABEL: queue.label(student),
        Heading.ANSWER: text[:_LONGEST_TEXT],
        Heading.NOTE: " ".join(note for note, holds in notes.items() if holds),
        Heading.OUT_OF: question.points,
        Heading.ITEMS: "" if is_to_confirm else " ".join(map(letter, mark.items)),
        Heading.MARK: None if is_to_confirm else mark.score,
        Heading.EXTRA: mark.extra_credit or None,
        Heading.COMMENT: mark.comment,
    }
    if names.shown:
        row |= {Heading.STUDENT: student, Heading.NAME: name}
    written = {h: "" if (cell := _cell(row[h])) is None else str(cell) for h in TO_FILL}
    sent = {heading: fingerprint(value_of(heading, cell)) for heading, cell in written.items()}
    seen = {queue.label(each): version_of(own) for each, own in group.items()}
    return row | {
        Heading.KEY: str(Ticket(question_code(queue.assignment, question.key), sent, seen))
    }


def _texts(shown: ShownCell) -> Iterator[str]:
    yield shown.cell.source
    for output in shown.outputs:
        text = output.get("text") or output.get("data", {}).get("text/plain")
        if text := "".join(text or output.get("ename", "")):
            yield f"Output: {text}"


def _has_picture(shown: ShownCell) -> bool:
    kinds = (kind for output in shown.outputs for kind in output.get("data", ()))
    is_named = shown.cell.kind != "code" and any(s in shown.cell.source for s in ("![", "<img"))
    return is_named or any(kind.startswith("image/") for kind in kinds)
