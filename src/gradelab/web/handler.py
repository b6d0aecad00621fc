"""The one handler behind every address, so that Jupyter's guards stand before them all."""

import asyncio
import re
import secrets
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlencode

from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import JupyterHandler
from tornado import web
from tornado.iostream import StreamClosedError

from gradelab.errors import GradelabError
from gradelab.gradebook.changes import Marker
from gradelab.marking.marks import Conflict
from gradelab.model.limits import MEGABYTE
from gradelab.web.rendering import page
from gradelab.web.site import Site
from gradelab.web.visit import BROWSER_COOKIE, MARKER_COOKIE, NAMES_COOKIE, NotFound, Reply, Visit

# Style attributes are for formulas, and for the few properties that the sanitizer lets through.
_POLICY = (
    "default-src 'none'; script-src 'nonce-{0}'; style-src 'nonce-{0}'; "
    "style-src-attr 'unsafe-inline'; img-src data:; connect-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'"
)
_ANONYMOUS = re.compile(r"[0-9a-f]{32}")
"""Jupyter makes up such a username for whoever has the token or the password."""
_DAYS_REMEMBERED = {MARKER_COOKIE: 365, BROWSER_COOKIE: 365}


@dataclass(frozen=True)
class Route:
    view: Callable[[Visit], Reply]
    threads: Executor
    needs_marker: bool = False


class Handler(JupyterHandler):
    auth_resource = "gradelab"
    _work: asyncio.Future[Reply] | None = None

    def initialize(self, site: Site, routes: Mapping[str, Route]) -> None:
        """`routes` are by method."""
        self._site, self._routes = site, routes

    def set_default_headers(self) -> None:
        super().set_default_headers()
        self._nonce = secrets.token_urlsafe()
        self.set_header("Content-Security-Policy", _POLICY.format(self._nonce))
        self.set_header("Referrer-Policy", "same-origin")
        self.set_header("Cache-Control", "no-store")

    @web.authenticated
    @authorized
    async def get(self, **parts: str) -> None:
        await self._answer(parts)

    @web.authenticated
    @authorized
    async def post(self, **parts: str) -> None:
        await self._answer(parts)

    async def _answer(self, parts: dict[str, str]) -> None:
        if not (route := self._routes.get(str(self.request.method))):
            raise web.HTTPError(HTTPStatus.METHOD_NOT_ALLOWED)
        visit, loop = self._visit(parts), asyncio.get_running_loop()
        self._work = loop.run_in_executor(route.threads, _reply, route, visit, self._wants_json)
        await asyncio.wait([self._work])
        if self._work.cancelled():
            return
        reply = self._work.result()
        self.set_status(reply.status)
        for name, value in reply.headers.items():
            self.set_header(name, value)
        for name, value in reply.cookies.items():
            days = _DAYS_REMEMBERED.get(name)
            options: dict[str, Any] = {"httponly": True, "samesite": "Lax"}
            self.set_cookie(name, quote(value), path=self.base_url, expires_days=days, **options)
        if isinstance(reply.content, Path):
            await self._send_file(reply.content)
        else:
            self.write(reply.content)

    def on_connection_close(self) -> None:
        """Whoever leafs through groups of wrong code should not wait for those they have left."""
        if self._work and self.request.method == "GET":
            self._work.cancel()

    @property
    def _wants_json(self) -> bool:
        return self.request.headers.get("Accept") == "application/json"

    def _visit(self, parts: dict[str, str]) -> Visit:
        request, username = self.request, self.current_user.username
        is_known = not _ANONYMOUS.fullmatch(username)
        query = {n: self.get_query_argument(n) for n in request.query_arguments if n != "token"}
        named = Marker(self._cookie(MARKER_COOKIE), self._cookie(BROWSER_COOKIE))
        uploads = [file for files in request.files.values() for file in files]
        return Visit(
            self._site,
            self.base_url,
            here=f"{request.path}?{urlencode(query)}".rstrip("?"),
            parts=parts,
            fields={name: self.get_argument(name) for name in request.arguments},
            body=uploads[0].body if uploads else request.body,
            marker=Marker(username) if is_known else named,
            marker_is_known=is_known,
            shows_names=bool(self._cookie(NAMES_COOKIE)),
            xsrf=self.xsrf_token.decode(),
            nonce=self._nonce,
            file_name=uploads[0].filename if uploads else "",
        )

    def _cookie(self, name: str) -> str:
        return unquote(self.get_cookie(name) or "")

    async def _send_file(self, path: Path) -> None:
        """A piece at a time: work that is unreadable for its size is offered too."""
        with path.open("rb") as file:
            while piece := file.read(MEGABYTE):
                self.write(piece)
                try:
                    await self.flush()
                except StreamClosedError:
                    return

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        """Jupyter's own page needs styles and scripts that the policy forbids."""
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.write(f"{status_code}: {HTTPStatus(status_code).phrase}")


def _reply(route: Route, visit: Visit, wants_json: bool) -> Reply:
    def problem(message: str, status: HTTPStatus, **more: object) -> Reply:
        if wants_json:
            return Reply.json({"message": message, **more}, status)
        return page(visit, "problem.html", status, message=message)

    if route.needs_marker and not visit.marker.name:
        if wants_json:
            return problem("Reload the page, and say who is marking.", HTTPStatus.FORBIDDEN)
        return page(visit, "marker.html", back=visit.here)
    try:
        return route.view(visit)
    except Conflict as conflict:
        return problem(str(conflict), HTTPStatus.CONFLICT, current=conflict.current)
    except NotFound as error:
        return problem(str(error), HTTPStatus.NOT_FOUND)
    except GradelabError as error:
        return problem(str(error), HTTPStatus.BAD_REQUEST)
    except OSError as error:
        message = f"The course's files cannot be used: {error.strerror or error}."
        return problem(message, HTTPStatus.SERVICE_UNAVAILABLE)
