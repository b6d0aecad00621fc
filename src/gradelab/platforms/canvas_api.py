"""Read from Canvas's API. The token is known only to `_Transport`, which sends it only to Canvas.

No message repeats what a server said, and no error keeps its cause: either may hold the token.
"""

import contextlib
import time
from collections.abc import Iterator
from http import HTTPStatus
from pathlib import Path
from typing import Any

import requests
from canvasapi.paginated_list import PaginatedList
from canvasapi.requester import Requester
from canvasapi.util import combine_kwargs
from requests.adapters import HTTPAdapter

from gradelab.archive import Refused
from gradelab.errors import GradelabError
from gradelab.model.credentials import CANVAS_TOKEN
from gradelab.model.limits import MEGABYTE
from gradelab.platforms.canvas_address import Address, Site

SECONDS_TO_ANSWER = 30.0
PAUSES = (1.0, 2.0, 4.0, 8.0, 16.0)
_LONGEST_PAUSE = 60
_BUSY = {429, 502, 503, 504}
_ADVICE = {
    401: f"Canvas refused the token in {CANVAS_TOKEN}: it is wrong or has expired, or its owner "
    "may not see this course's grades. Make a new one under Account, Settings.",
    403: f"The owner of the token in {CANVAS_TOKEN} may not see this course's submissions.",
    404: "Canvas has no such assignment. Copy the address from the assignment's page.",
}


class _Transport(HTTPAdapter):
    """Every request passes here, each step of a redirect too."""

    def __init__(self, site: Site, token: str) -> None:
        super().__init__()
        self._site, self._token = site, token

    def send(self, request: requests.PreparedRequest, *_: Any, **options: Any) -> requests.Response:
        target = Site.of(request.url or "")
        assert request.method == "GET"
        if target.scheme != "https":
            if not (self._site.is_this_machine and target.is_this_machine):
                raise Refused(f"Canvas points to {target}, which is not encrypted")
            options["proxies"] = {}  # A proxy would carry it off this machine.
        request = request.copy()  # The session builds a redirect from the one that it gave us.
        request.headers.pop("Authorization", None)
        if target == self._site:
            request.headers["Authorization"] = f"Bearer {self._token}"
        options["timeout"] = SECONDS_TO_ANSWER
        for pause in (*PAUSES, None):
            response = super().send(request, **options)
            if not _is_busy(response):
                return response
            response.close()
            if pause is not None:
                asked = response.headers.get("Retry-After", "")
                time.sleep(min(int(asked), _LONGEST_PAUSE) if asked.isdecimal() else pause)
        raise GradelabError("Canvas is busy, or keeps throttling this token. Try again later.")


def _is_busy(response: requests.Response) -> bool:
    """Older servers throttle with 403, as they also answer someone who has no right."""
    is_forbidden = response.status_code == HTTPStatus.FORBIDDEN
    return response.status_code in _BUSY or (is_forbidden and "Rate Limit" in response.text)


class _Pages(Requester):  # type: ignore[misc]
    """canvasapi's requests, through our session."""

    def __init__(self, site: Site, session: requests.Session) -> None:
        super().__init__(str(site), access_token="")
        self._site, self._session = site, session
        self._seen: set[str] = set()

    def _get_request(self, url: str, headers: Any, params: Any = None, **_: Any) -> Any:
        response = self._session.get(url, headers=headers, params=params)
        if (answered := Site.of(response.url)) != self._site:
            raise Refused(f"Canvas sends us on to {answered}, which gets no token")
        if not response.ok:
            status = response.status_code
            raise GradelabError(
                _ADVICE.get(status, f"Canvas failed with {status}. Try again later.")
            )
        if link := response.links.get("next", {}).get("url"):
            if not link.startswith(self.base_url):
                raise Refused(f"Canvas has its next page at {Site.of(link)}, which gets no token")
            if link in self._seen:
                raise GradelabError("Canvas's pages go round in a circle. Try again later.")
            self._seen.add(link)
        return response


class Connection:
    def __init__(self, address: Address, token: str) -> None:
        self._address, self._session = address, requests.Session()
        for scheme in ("https://", "http://"):
            self._session.mount(scheme, _Transport(address.site, token))

    def close(self) -> None:
        self._session.close()

    def submissions(self) -> list[Any]:
        """As JSON, one for each student, with every attempt."""
        address = self._address
        pages = PaginatedList(
            # canvasapi's own classes try every field as a date, which takes seconds for a class.
            lambda _, submission: submission,
            _Pages(address.site, self._session),
            "GET",
            f"courses/{address.course}/assignments/{address.assignment}/submissions",
            _kwargs=combine_kwargs(include=["submission_history", "user", "group"]),
        )
        with self._explained():
            try:
                return list(pages)
            except Refused as cause:
                step = "If that is your Canvas, give its https:// address to --canvas."
                raise GradelabError(f"{cause}. {step}") from None
            except (requests.JSONDecodeError, AttributeError, TypeError):
                raise GradelabError(
                    f"{address.site} does not answer as Canvas's API does."
                ) from None

    def download(self, url: str, path: Path, size: int | None, most_mb: float) -> None:
        """Raises Refused if it is this file that cannot be had."""
        if not url.startswith(("https://", "http://")):
            raise Refused("Canvas gives no address for it")
        with self._explained(), self._session.get(url, stream=True) as response:
            if not response.ok:
                raise Refused(f"Canvas answered {response.status_code}")
            with path.open("wb") as file:
                for chunk in response.iter_content(1 << 20):
                    file.write(chunk)
                    if file.tell() > most_mb * MEGABYTE:
                        raise Refused(f"it is larger than {most_mb:g} MB")
            is_page = response.headers.get("Content-Type", "").startswith("text/html")
        if is_page and size not in (None, path.stat().st_size):
            raise Refused("Canvas sent a web page in its place")

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        site = self._address.site
        try:
            yield
        except requests.Timeout:
            raise GradelabError(
                f"{site} timed out after {SECONDS_TO_ANSWER:g} seconds. Try again later."
            ) from None
        except requests.exceptions.SSLError:
            raise GradelabError(
                f"No trusted, encrypted connection to {site} could be made."
            ) from None
        except (requests.RequestException, ValueError):
            raise GradelabError(
                f"The connection to {site} failed or broke off. Check the address, and try again."
            ) from None
