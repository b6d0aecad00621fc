"""Add the pages to a Jupyter server: that of `gradelab mark`, or a user's on JupyterHub."""

import atexit
import os
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from jupyter_server.serverapp import ServerApp
from traitlets import Unicode
from traitlets.config import Configurable

from gradelab.errors import GradelabError
from gradelab.web import class_views, question_views, saving_views, student_views, visitor_views
from gradelab.web.addresses import Address
from gradelab.web.handler import Handler, Route
from gradelab.web.site import Site


class GradelabMarking(Configurable):
    course = Unicode(
        help="The course's folder. A relative path starts at the server's root, the default."
    ).tag(config=True)


def routes() -> dict[Address, dict[str, Route]]:
    # Apart, so that marking never waits for a class to be read, nor that for code to be run.
    quick, reading, running = (ThreadPoolExecutor(size) for size in (6, 3, 1))
    views = saving_views
    return {
        Address.OVERVIEW: {"GET": Route(class_views.overview, reading)},
        Address.STATIC: {"GET": Route(visitor_views.static_file, quick)},
        Address.MARKER: {
            "GET": Route(visitor_views.ask_for_name, quick),
            "POST": Route(visitor_views.take_name, quick),
        },
        Address.NAMES: {"POST": Route(visitor_views.show_names, quick)},
        Address.ASSIGNMENT: {"GET": Route(class_views.assignment, reading)},
        Address.CARD: {"GET": Route(class_views.card, reading)},
        Address.STUDENTS: dict.fromkeys(("GET", "POST"), Route(class_views.students, reading)),
        Address.SHEET: {
            "GET": Route(views.sheet_out, reading),
            "POST": Route(views.sheet_in, reading, needs_marker=True),
        },
        Address.UNDO: {"POST": Route(views.undo, quick, needs_marker=True)},
        Address.LEAVE: {"POST": Route(question_views.leave, quick, needs_marker=True)},
        Address.QUESTION: {"GET": Route(question_views.question, quick, needs_marker=True)},
        Address.ANSWERS: {"GET": Route(question_views.answers, reading)},
        Address.WRONG_CODE: {"GET": Route(class_views.wrong_code, reading, needs_marker=True)},
        Address.OPEN: {"POST": Route(question_views.open_answer, quick, needs_marker=True)},
        Address.STANDING: {"POST": Route(question_views.standing, quick, needs_marker=True)},
        Address.SAVE: {"POST": Route(views.save, quick, needs_marker=True)},
        Address.OVERRIDE: {"POST": Route(views.override, quick, needs_marker=True)},
        Address.ITEM: {"POST": Route(views.item, quick, needs_marker=True)},
        Address.USES: {"GET": Route(question_views.uses, quick)},
        Address.SCORING: {"POST": Route(views.scoring, quick, needs_marker=True)},
        Address.STUDENT: {"GET": Route(student_views.student, reading, needs_marker=True)},
        Address.EXPLANATION: {"GET": Route(student_views.explanation, running)},
        Address.WORK: {"GET": Route(student_views.work, reading)},
        Address.FILE: {"GET": Route(student_views.file, reading)},
    }


def add_pages(server: ServerApp, site: Site) -> None:
    base = re.escape(server.base_url)
    handlers = [
        (base + address.pattern, Handler, {"site": site, "routes": by_method})
        for address, by_method in routes().items()
    ]
    server.web_app.add_handlers(".*$", handlers)  # type: ignore[no-untyped-call]


def _load_jupyter_server_extension(server: ServerApp) -> None:
    site = Site(Path(server.root_dir, os.path.expanduser(GradelabMarking(parent=server).course)))
    with suppress(GradelabError):  # The pages say what is wrong.
        if site.course.settings.groupshared:
            os.umask(0o007)  # The other markers' servers must be able to replace what we write.
    atexit.register(site.close)
    add_pages(server, site)
