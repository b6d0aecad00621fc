"""Hand what a marker did to the desk."""

from dataclasses import dataclass
from urllib.parse import quote

from gradelab.errors import GradelabError
from gradelab.marking.marks import Change
from gradelab.marking.sheet_in import read_marks
from gradelab.marking.sheet_out import answers_sheet
from gradelab.model.rubrics import RubricItem, Scoring
from gradelab.web.addresses import Address
from gradelab.web.rendering import page
from gradelab.web.visit import Reply, Visit


@dataclass(frozen=True)
class _Marks:
    seen: dict[str, str]
    change: Change
    reason: str = ""


@dataclass(frozen=True)
class _Item:
    text: str
    points: float
    extra: bool = False
    seen: RubricItem | None = None
    """None for a new one."""
    place: int | None = None
    """Its new number on the keyboard."""
    delete: bool = False


def save(visit: Visit) -> Reply:
    sent = visit.sent(_Marks)
    marks = visit.desk.save(visit.key, sent.seen, sent.change, visit.marker, sent.reason)
    return Reply.json({"marks": marks})


def override(visit: Visit) -> Reply:
    sent = visit.sent(_Marks)
    if (score := sent.change.score) is None:
        raise GradelabError("Give the new score.")
    marks = visit.desk.override(visit.key, sent.seen, score, visit.marker, sent.reason)
    return Reply.json({"marks": marks})


def item(visit: Visit) -> Reply:
    sent, desk = visit.sent(_Item), visit.desk
    if not sent.seen:
        desk.add_item(visit.key, sent.text, sent.points, visit.marker, sent.extra)
    elif sent.delete:
        desk.delete_item(visit.key, sent.seen, visit.marker)
    else:
        desk.edit_item(visit.key, sent.seen, sent.text, sent.points, visit.marker, sent.extra)
        if sent.place:
            desk.move_item(visit.key, sent.seen.id, sent.place - 1, visit.marker)
    return Reply.json({})


def scoring(visit: Visit) -> Reply:
    visit.desk.set_scoring(visit.key, visit.sent(Scoring), visit.marker)
    return Reply.json({})


def undo(visit: Visit) -> Reply:
    """Replies with the page on which the result can be seen."""
    if not (undone := visit.desk.undo(visit.marker)):
        raise GradelabError("There is nothing of yours to undo.")
    notebook, cell = undone.key
    label = next(iter(undone.labels), "")
    words = f"Undone: your last {undone.kind.replace('_', ' ')} in {cell}."
    if visit.desk.question(undone.key).manual:
        address = visit.url(Address.QUESTION, notebook=notebook, cell=cell, answer=label)
    else:
        address = visit.url(Address.WRONG_CODE, notebook=notebook, cell=cell, group=label)
    return Reply.json({"url": address, "label": label, "words": words})


def sheet_out(visit: Visit) -> Reply:
    name = quote(f"answers-{visit.name}.csv")
    headers = {
        "Content-Type": "text/csv; charset=utf-8",
        "Content-Disposition": f"attachment; filename*=utf-8''{name}",
    }
    return Reply(answers_sheet(visit.desk, names=visit.shows_names), headers=headers)


def sheet_in(visit: Visit) -> Reply:
    entered = read_marks(visit.desk, visit.body, visit.marker, visit.file_name or "a sheet")
    return page(visit, "sheet.html", entered=entered)
