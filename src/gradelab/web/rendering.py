"""Fill in the templates. Jinja escapes every value but what a sanitizer has made."""

from datetime import datetime, timedelta
from functools import partial
from html import unescape
from http import HTTPStatus
from pathlib import Path
from typing import Any

from markupsafe import Markup, escape

from gradelab.gradebook.changes import ActionKind
from gradelab.marking.names import Names
from gradelab.marking.work import Showing
from gradelab.model.rubrics import MarkState
from gradelab.model.states import GradingState, Lateness
from gradelab.notebooks.prose import HTML_TAG
from gradelab.reports.markup import Prose, templates_of
from gradelab.reports.numbers import counted
from gradelab.teaching.progress import Step
from gradelab.web.addresses import Address
from gradelab.web.outputs import outputs_html, picture
from gradelab.web.visit import Reply, Visit


def _words(state: object) -> str:
    return str(state).replace("_", " ")


def _time(utc: datetime) -> Markup:
    """The page's script turns it into the reader's own time."""
    tag = Markup('<time datetime="{}Z">{} UTC</time>')
    return tag.format(f"{utc:%Y-%m-%dT%H:%M:%S}", f"{utc:%Y-%m-%d %H:%M}")


def _duration(seconds: float) -> str:
    span = timedelta(seconds=seconds)
    hours, rest = divmod(span.seconds, 3600)
    amounts = {"day": span.days, "hour": hours, "minute": rest // 60}
    return " ".join(counted(n, unit) for unit, n in amounts.items() if n) or "under a minute"


def _unsigned(markup: Markup, names: Names, student: str, name: str) -> Markup:
    """Only between the tags, so that pictures and formulas stay whole."""
    html = str(markup)
    if names.shown or names.unsigned(text := unescape(html), student, name) == text:
        return markup
    pieces = HTML_TAG.split(html)
    pieces[::2] = [escape(names.unsigned(unescape(each), student, name)) for each in pieces[::2]]
    return Markup("".join(pieces))


_PAGES = templates_of("gradelab.web")
_PAGES.filters.update(
    words=_words, counted=partial(counted, with_commas=True), time=_time, duration=_duration
)
_PAGES.filters.update(outputs=outputs_html, picture=picture, unsigned=_unsigned)
_PAGES.globals.update(
    {
        each.__name__: each
        for each in (ActionKind, Address, GradingState, Lateness, MarkState, Showing, Step)
    }
)


def fragment(visit: Visit, template: str, **values: Any) -> str:
    return _PAGES.get_template(template).render(values, visit=visit, url=visit.url)


def page(visit: Visit, template: str, status: HTTPStatus = HTTPStatus.OK, **values: Any) -> Reply:
    content = fragment(visit, template, **values).encode(errors="replace")
    return Reply(content, status, {"Content-Type": "text/html; charset=utf-8"})


def prose_for(visit: Visit, student: str = "", folder: Path | None = None) -> Prose:
    """One for each student, since their text can define macros."""
    course = visit.site.course
    # A question's desk has it at hand. Other pages can be shown while nothing is graded.
    spec = visit.desk.spec if "cell" in visit.parts else visit.assignment.spec
    cells = (cell for template in spec.templates for cell in template.cells)
    lesson = [cell.released for cell in cells if cell.kind == "markdown"]
    own = course.path("submitted", visit.name, student) if student else folder
    return Prose(lesson, own, course.path("source", visit.name))
