"""Who is marking, whether they want names, and the pages' scripts and styles."""

import secrets
from http import HTTPStatus
from importlib.resources import files

from gradelab.web.addresses import Address
from gradelab.web.rendering import page
from gradelab.web.visit import BROWSER_COOKIE, MARKER_COOKIE, NAMES_COOKIE, NotFound, Reply, Visit

_LONGEST_NAME = 60
_TYPES = {"css": "text/css; charset=utf-8", "js": "text/javascript; charset=utf-8"}
_STATIC = {file.name: file for file in (files("gradelab.web") / "static").iterdir()}
_STATIC["prose.css"] = files("gradelab.reports") / "templates" / "prose.css"


def static_file(visit: Visit) -> Reply:
    if not (file := _STATIC.get(visit.parts["file"])):
        raise NotFound("There is no such file.")
    kind = _TYPES[file.name.rpartition(".")[2]]
    return Reply(file.read_bytes(), headers={"Content-Type": kind, "Cache-Control": "no-cache"})


def ask_for_name(visit: Visit) -> Reply:
    return page(visit, "marker.html", back=_back(visit))


def take_name(visit: Visit) -> Reply:
    """It signs the history, and opens nothing: the token has done that."""
    name = " ".join(visit.fields.get("marker", "").split())[:_LONGEST_NAME]
    browser = visit.marker.browser or secrets.token_hex(8)
    return _back_with(visit, {MARKER_COOKIE: name, BROWSER_COOKIE: browser})


def show_names(visit: Visit) -> Reply:
    return _back_with(visit, {NAMES_COOKIE: "shown" if visit.fields.get("show") else ""})


def _back_with(visit: Visit, cookies: dict[str, str]) -> Reply:
    return Reply(status=HTTPStatus.SEE_OTHER, headers={"Location": _back(visit)}, cookies=cookies)


def _back(visit: Visit) -> str:
    home, back = visit.url(Address.OVERVIEW), visit.fields.get("back", "")
    return back if back.startswith(home) and back.isprintable() and back.isascii() else home
