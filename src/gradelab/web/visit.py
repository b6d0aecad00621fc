"""One request, as a view sees it, and the replies that a view can give."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from http import HTTPStatus
from pathlib import Path
from typing import TypeVar

import msgspec

from gradelab.errors import GradelabError
from gradelab.folders import digest
from gradelab.gradebook.changes import Marker
from gradelab.gradebook.credits import credited
from gradelab.marking.desk import Desk
from gradelab.marking.names import Names
from gradelab.marking.questions import Question
from gradelab.model.grades import CellKey
from gradelab.teaching.assignment import LoadedAssignment
from gradelab.web.addresses import Address
from gradelab.web.site import Site

MARKER_COOKIE, NAMES_COOKIE = "gradelab-marker", "gradelab-names"
BROWSER_COOKIE = "gradelab-browser"
_Data = TypeVar("_Data")


class NotFound(GradelabError):
    """The address names nothing that the course has."""


@dataclass(frozen=True)
class Reply:
    content: bytes | Path = b""
    status: HTTPStatus = HTTPStatus.OK
    headers: dict[str, str] = field(default_factory=dict)
    cookies: dict[str, str] = field(default_factory=dict)

    @classmethod
    def json(cls, data: object, status: HTTPStatus = HTTPStatus.OK) -> "Reply":
        content = json.dumps(msgspec.to_builtins(data, enc_hook=str)).encode()
        return cls(content, status, {"Content-Type": "application/json"})


@dataclass
class Visit:
    site: Site
    base_url: str
    here: str
    """This page's address, without any token."""
    parts: Mapping[str, str]
    """Of the path."""
    fields: Mapping[str, str]
    """Of the query, or of a form."""
    body: bytes
    """The JSON that was sent, or the file that a form holds."""
    marker: Marker
    """Without a name until one is given."""
    marker_is_known: bool
    """Whether the server's login says who this is, as JupyterHub's does."""
    shows_names: bool
    xsrf: str
    nonce: str
    file_name: str = ""
    """Of the file that a form holds."""

    def url(self, address: Address, **parts: object) -> str:
        """What is not given is as in this page's own path."""
        inherited = {name: part for name, part in self.parts.items() if f"{{{name}}}" in address}
        return self.base_url + address.filled(**inherited | parts)

    def sent(self, kind: type[_Data]) -> _Data:
        try:
            return msgspec.json.decode(self.body, type=kind, strict=False)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise GradelabError(f"That cannot be saved: {error}.") from error

    @property
    def course_id(self) -> str:
        """Keeps apart what a browser stores for two courses that were served at one address."""
        return digest({str(self.site.folder): b""})[:12]

    @cached_property
    def name(self) -> str:
        """The assignment's."""
        if (name := self.parts["assignment"]) not in self.site.course.assignments():
            raise NotFound(f"There is no assignment {name}.")
        return name

    @cached_property
    def names(self) -> Names:
        return self.names_in(self.name)

    def names_in(self, assignment: str) -> Names:
        return Names(self.site.course, assignment, self.shows_names)

    @cached_property
    def assignment(self) -> LoadedAssignment:
        return LoadedAssignment.for_reading(self.site.course, self.name)

    @cached_property
    def desk(self) -> Desk:
        return self.site.desk(self.name)

    @property
    def key(self) -> CellKey:
        return self.parts["notebook"], self.parts["cell"]

    @cached_property
    def question(self) -> Question:
        return self.desk.question(self.key)

    @cached_property
    def student(self) -> str:
        for student in self._owners:
            if self.names.label(student) == self.parts["label"]:
                return student
        raise NotFound(f"Nobody with this label has handed in {self.name}.")

    @property
    def owner(self) -> str:
        """Who handed in the student's work: another of their group, perhaps."""
        return self._owners[self.student]

    @cached_property
    def _owners(self) -> dict[str, str]:
        groups = credited(self.site.course, self.name)
        return {member: owner for owner, group in groups.items() for member in group}
