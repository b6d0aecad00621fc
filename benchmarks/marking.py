"""The marking pages of a large class, timed through HTTP as a browser would ask for them."""

import contextlib
import re
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import urljoin

import requests

from benchmarks import courses
from benchmarks.courses import PS04
from benchmarks.rows import Row, alone
from benchmarks.timing import BIN, timed
from gradelab.demo.classroom import Classroom, with_answers
from gradelab.web.addresses import Address

_CLASS = 2000
_QUESTION = {"assignment": PS04, "notebook": PS04, "cell": "explain_overfitting"}
_ANSWER = "With $\\lambda = {}$ the weights $\\sum_j w_j^2$ stay small, so the fit ignores noise. "
_ANSWERS_TIMED, _OVERVIEWS_TIMED = 50, 5


def rows(scratch: Path) -> Iterator[Row]:
    root = scratch / "marking"
    classroom = Classroom(courses.gradelab_course(root, PS04))
    for number in range(_CLASS):
        [(name, notebook)] = courses.student_work(classroom, number).items()
        written = {_QUESTION["cell"]: _ANSWER.format(number) * 5}
        courses.submit(root, PS04, number, {name: with_answers(notebook, written)})
    timed(root, "gradelab", "grade", PS04)
    yield from _measured(root)


def _measured(root: Path) -> Iterator[Row]:
    """Cold is the first request to a server that has just printed its address."""
    with _served(root) as browser:
        cold, *warm = (_seconds(browser.overview) for _ in range(1 + _OVERVIEWS_TIMED))
    yield alone(f"marking {_CLASS:,}: the overview, cold", cold, under=1)
    yield alone("the same, warm", statistics.median(warm), under=1)
    with _served(root) as browser:
        yield alone("the question's page and its first answer, cold", _seconds(browser.begin))
        saves, steps = [], []
        for _ in range(_ANSWERS_TIMED):
            saves.append(_seconds(browser.save))
            steps.append(_seconds(browser.next_answer))
    yield alone(f"the next answer, median of {len(steps)}", statistics.median(steps), under=0.1)
    yield alone("the slowest of them", max(steps), under=0.1)
    yield alone("saving a mark, median", statistics.median(saves))


class _Browser:
    def __init__(self, session: requests.Session, printed: str) -> None:
        self._session, self._printed = session, printed
        self._answer = {"label": ""}

    def overview(self) -> None:
        for card in re.findall(r'data-load="/([^"]+)"', self._ask(Address.OVERVIEW).text):
            self._ask(card)

    def begin(self) -> None:
        self._ask(Address.QUESTION.filled(**_QUESTION))
        self.next_answer()

    def next_answer(self) -> None:
        wanted = {"label": self._answer["label"], "move": "unmarked"}
        self._answer = self._ask(Address.OPEN.filled(**_QUESTION), wanted).json()["answer"]

    def save(self) -> None:
        change = {"seen": self._answer["seen"], "change": {"items": [1]}}
        self._ask(Address.SAVE.filled(**_QUESTION), change)

    def _ask(self, path: str, data: object = None) -> requests.Response:
        url = urljoin(self._printed, f"/{path}")
        reply = self._session.request("POST" if data else "GET", url, json=data)
        reply.raise_for_status()
        return reply


@contextlib.contextmanager
def _served(root: Path) -> Iterator[_Browser]:
    command = [BIN / "gradelab", "mark", "--no-browser", "--port", "0"]
    with (
        subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as server,
        requests.Session() as session,
    ):
        try:
            printed = server.stdout.readline().split()[-1]
            session.trust_env = False
            session.headers["Authorization"] = f"token {printed.partition('token=')[2]}"
            session.cookies["gradelab-marker"] = "benchmark"
            yield _Browser(session, printed)
        finally:
            server.terminate()


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started
