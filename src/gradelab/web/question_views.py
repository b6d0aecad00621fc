"""Marking by question: the page, and the answers that its script asks for."""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any

from gradelab.marking.queue import Answer
from gradelab.web.addresses import Address
from gradelab.web.rendering import fragment, page, prose_for
from gradelab.web.visit import Reply, Visit


class Move(StrEnum):
    STAY = auto()
    UNMARKED = auto()
    EARLIER = auto()
    LATER = auto()


@dataclass(frozen=True)
class _Wanted:
    label: str = ""
    move: Move = Move.STAY
    claim: bool = True


def question(visit: Visit) -> Reply:
    written = [each for each in visit.desk.questions() if each.manual]
    return page(
        visit,
        "question.html",
        question=visit.question,
        following=next(
            (q for q in written if q.key != visit.key and visit.desk.progress(q.key).left), None
        ),
        guidance=visit.desk.rubric(visit.key).guidance,
        prose=prose_for(visit),
    )


def answers(visit: Visit) -> Reply:
    rubric = visit.desk.rubric(visit.key)
    item = next((each for each in rubric.items if str(each.id) == visit.fields.get("item")), None)
    found = [a for a in visit.desk.answers(visit.key) if not item or item.id in a.mark.items]
    return page(
        visit,
        "answers.html",
        question=visit.question,
        progress=visit.desk.progress(visit.key),
        answers=found,
        rubric=rubric,
        item=item,
        prose=prose_for(visit),
    )


def open_answer(visit: Visit) -> Reply:
    """Counting the class would slow this, so the page asks for `standing` afterwards."""
    answer = _answer(visit, visit.sent(_Wanted))
    reply = _standing(visit, answer)
    if not answer:
        return Reply.json(reply | {"progress": visit.desk.progress(visit.key)})
    html = fragment(visit, "answer.html", answer=answer, prose=prose_for(visit, answer.student))
    return Reply.json(reply | {"html": html})


def _answer(visit: Visit, wanted: _Wanted) -> Answer | None:
    desk, label = visit.desk, wanted.label
    if wanted.move is Move.UNMARKED or (wanted.move is Move.STAY and not label):
        return desk.next_answer(visit.key, visit.marker, after=label)
    if wanted.move is not Move.STAY:
        step = 1 if wanted.move is Move.LATER else -1
        start = label or next((each.label for each in desk.answers(visit.key)), "")
        return desk.neighbour(visit.key, start, step, visit.marker) if start else None
    return desk.answer(visit.key, label, visit.marker)


def standing(visit: Visit) -> Reply:
    """For an open page, every few seconds. It keeps its claim only while someone works there."""
    wanted = visit.sent(_Wanted)
    answer = None
    if wanted.label:
        answer = visit.desk.answer(visit.key, wanted.label, visit.marker, claim=wanted.claim)
    return Reply.json(_standing(visit, answer) | {"progress": visit.desk.progress(visit.key)})


def uses(visit: Visit) -> Reply:
    return Reply.json(visit.desk.uses(visit.key))


def _standing(visit: Visit, answer: Answer | None) -> dict[str, Any]:
    """The rubric and the mark. It holds no student's name."""
    rubric, prose = visit.desk.rubric(visit.key), prose_for(visit)
    return {
        "scoring": rubric.scoring,
        "items": [
            {
                "item": item,
                "html": str(prose(item.text)),
                "url": visit.url(Address.ANSWERS, item=item.id),
            }
            for item in rubric.items
        ],
        "answer": answer
        and {
            "label": answer.label,
            "mark": answer.mark,
            "seen": answer.seen,
            "holder": answer.held_by,
        },
    }


def leave(visit: Visit) -> Reply:
    visit.desk.release(visit.marker)
    return Reply.json({})
