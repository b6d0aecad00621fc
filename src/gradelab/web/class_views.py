"""The pages about a whole class: the course, an assignment, its students, its wrong code."""

import time
from dataclasses import replace
from http import HTTPStatus

from markupsafe import Markup

from gradelab.errors import GradelabError
from gradelab.marking import wrong_code as grouping
from gradelab.marking.overview import at_a_glance, in_full
from gradelab.model.states import GradingState
from gradelab.teaching.grades import read_grades, with_todays_hints
from gradelab.web.addresses import Address
from gradelab.web.rendering import fragment, page
from gradelab.web.site import Card
from gradelab.web.visit import Reply, Visit

_SECONDS_BEFORE_SHOWING = 0.3


def overview(visit: Visit) -> Reply:
    """A large course is shown as it last was. The page then asks for each card that is not new."""
    end, known = time.monotonic() + _SECONDS_BEFORE_SHOWING, visit.site.cards[visit.shows_names]
    names = visit.site.course.assignments()
    new = {
        name: _card(visit, name)
        for name in names
        if time.monotonic() + (known[name].seconds if name in known else 0) < end
    }
    return page(visit, "overview.html", assignments=names, new=new, known=known)


def card(visit: Visit) -> Reply:
    return Reply.json({"html": _card(visit, visit.name)})


def _card(visit: Visit, name: str) -> Markup:
    started = time.monotonic()
    try:
        found, error = at_a_glance(visit.site.course, name, visit.site.desk_if_graded(name)), ""
    except GradelabError as problem:  # One broken assignment must not hide the others.
        found, error = None, str(problem)
    names = visit.names_in(name)
    html = Markup(fragment(visit, "card.html", name=name, overview=found, error=error, names=names))
    visit.site.cards[visit.shows_names][name] = Card(html, time.monotonic() - started)
    return html


def assignment(visit: Visit) -> Reply:
    desk = visit.site.desk_if_graded(visit.name)
    found = in_full(visit.site.course, visit.name, desk)
    return page(
        visit,
        "assignment.html",
        overview=found,
        groups=grouping.groups_by_cell(found.grades.values()),
        replaced=desk.replaced() if desk else [],
        changes=desk.rubric_history() if desk else [],
    )


def students(visit: Visit) -> Reply:
    """A search is posted, so that the name stays out of the address."""
    everyone = in_full(visit.site.course, visit.name, visit.site.desk_if_graded(visit.name)).grades
    names, wanted = visit.names, visit.fields.get("find", "").casefold().split()
    grades = []
    for grade in everyone.values():
        known_as = f"{grade.student} {grade.name} {names.label(grade.student)}".casefold()
        if all(word in known_as for word in wanted):
            grades.append(grade)
    if wanted and len(grades) == 1 and grades[0].grading is not GradingState.MISSING:
        address = visit.url(Address.STUDENT, label=names.label(grades[0].student))
        return Reply(status=HTTPStatus.SEE_OTHER, headers={"Location": address})
    # Whoever searches by name has to tell those who were found apart.
    names = replace(names, shown=names.shown or bool(wanted))
    grades.sort(key=lambda grade: names.of(grade.student, grade.name).casefold())
    return page(visit, "students.html", grades=grades, names=names, is_search=bool(wanted))


def wrong_code(visit: Visit) -> Reply:
    question, names = visit.question, visit.names
    grades = with_todays_hints(visit.assignment, read_grades(visit.assignment))
    groups = grouping.groups_by_cell(grades).get(visit.key, [])
    marks = visit.desk.marks(visit.key, [student for each in groups for student in each.students])
    wanted = visit.fields.get("group", "")
    chosen = (n for n, each in enumerate(groups) if wanted in map(names.label, each.students))
    place = next(chosen, 0)
    group = groups[place] if groups else None
    return page(
        visit,
        "wrong_code.html",
        question=question,
        groups=groups,
        usually_said=[grouping.usually_said(each.students, marks) for each in groups],
        place=place,
        group=group,
        versions=grouping.versions(visit.assignment, group) if group else [],
        marks=marks,
        apart=grouping.marked_apart(group.students, marks) if group else [],
        full_names={grade.student: grade.name for grade in grades},
    )
