"""The address of an assignment on Canvas, as an instructor copies it from the browser."""

import ipaddress
import re
from dataclasses import dataclass
from typing import NamedTuple, Self
from urllib.parse import urlsplit

from gradelab.errors import WrongCall

_PORTS = {"https": 443, "http": 80}
_ASSIGNMENT = re.compile(
    r"/courses/(?P<course>[\d~]+)/(?:assignments/|.*[?&]assignment_id=)(?P<assignment>[\d~]+)"
)


class Site(NamedTuple):
    scheme: str
    host: str
    port: int | None

    @classmethod
    def of(cls, url: str) -> Self:
        parts = urlsplit(url)
        return cls(parts.scheme, parts.hostname or "", parts.port or _PORTS.get(parts.scheme))

    @property
    def is_this_machine(self) -> bool:
        try:
            return self.host == "localhost" or ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return False

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        port = "" if self.port == _PORTS.get(self.scheme) else f":{self.port}"
        return f"{self.scheme}://{host}{port}"


@dataclass(frozen=True)
class Address:
    site: Site
    course: str
    assignment: str

    @classmethod
    def parse(cls, typed: str) -> Self:
        """What was typed is never shown or kept, since it may hold a token."""
        url = typed.strip() if "://" in typed else f"https://{typed.strip()}"
        try:
            site, found = Site.of(url), _ASSIGNMENT.search(url)
        except ValueError:
            found = None
        if not found or not site.host or site.scheme not in _PORTS:
            raise WrongCall(
                "--canvas takes the address of the assignment's page, which looks like "
                "https://canvas.example.edu/courses/12/assignments/34"
            )
        if site.scheme != "https" and not site.is_this_machine:
            raise WrongCall("Over http:// anyone on the way could read your token. Use https://.")
        return cls(site, found["course"], found["assignment"])

    def __str__(self) -> str:
        return f"{self.site}/courses/{self.course}/assignments/{self.assignment}"
