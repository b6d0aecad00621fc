"""The grader's side of the channel: one notebook's state, kept across crashes."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from gradelab.model.feedback import Fault
from gradelab.model.limits import MEGABYTE, Limits, Stopped, crashed, garbled
from gradelab.model.states import Outcome
from gradelab.runner.callers import Caller, Lenders, answer_callback
from gradelab.runner.guard import GraderLink
from gradelab.runner.invoke import Ask
from gradelab.runner.messages import (
    BeginExercise,
    Borrow,
    CellFinished,
    LimitReached,
    Message,
    Request,
    RunCell,
    Statement,
    UseObject,
)
from gradelab.runner.process import Process
from gradelab.runner.replies import Raised, Reply
from gradelab.runner.wire import TooLarge, frame, read_frame
from gradelab.values.kind import Garbage

_STOPS_PER_CELL = 3
_DEEPEST_CALL_BACK = 16


@dataclass
class CellRun:
    outputs: list[Any] = field(default_factory=list)
    """As the student's process sent them: not yet safe to show."""
    errors: list[Raised] = field(default_factory=list)
    complained: bool = False
    stops: list[tuple[int, Stopped]] = field(default_factory=list)
    """The first line of each statement that had to be stopped, and why."""
    is_public: bool = True
    """Whether no hidden test had run by the end of this cell, so that its text may be shown."""


@dataclass
class _PastCell:
    request: RunCell
    limits: Limits
    is_lost: bool = False
    """It ends the process whatever is left out of it."""


class Session:
    """When a statement kills the process, a new one runs the notebook again without it."""

    def __init__(self, launch: Callable[[], Process], limits: Limits) -> None:
        self.limits = limits
        self.seconds_used = 0.0
        self.may_know_secrets = False
        """Whether a hidden test has run, in this notebook or in one whose files it found."""
        self._launch = launch
        self._process: Process | None = launch()
        self._history: list[_PastCell] = []
        self._cells_run = 0
        """How much of the history the present process has run."""
        self._terms: list[Message] = []
        """Sent with the next request, which saves a crossing."""
        self._number = self._depth = 0
        self._line = 0

    def close(self) -> None:
        """End the process. Any later request starts another."""
        if process := self._process:
            self._process, self._cells_run = None, 0
            self.seconds_used += process.seconds_used
            process.close()

    def run_cell(self, request: RunCell, limits: Limits) -> CellRun:
        run, strict = CellRun(is_public=not self.may_know_secrets), request.strict
        is_settled = False
        while not is_settled and len(run.stops) <= _STOPS_PER_CELL:
            is_last_try = self.is_spent or len(run.stops) == _STOPS_PER_CELL
            request = replace(request, definitions_only=is_last_try and not strict)
            self.stand_after(len(self._history))
            try:
                self._run(request, limits, run)
                is_settled = True
            except Stopped as stop:
                run.stops.append((self._line, stop))
                request.skip.append(self._line)
                is_settled = strict
        self._history.append(_PastCell(request, limits, is_lost=not is_settled))
        if self._process:
            self._cells_run = len(self._history)
        return run

    def stand_after(self, cells: int) -> None:
        """Have a process that has run this many of the cells so far, and no more."""
        if self._cells_run > cells:
            self.close()
        while self._process is None or self._cells_run < cells:
            self._process = self._process or self._launch()
            if self._cells_run < cells:
                self._run_again(self._history[self._cells_run])

    @contextlib.contextmanager
    def calling(
        self, terms: BeginExercise, lenders: Lenders, after_cells: int | None = None
    ) -> Iterator[Caller]:
        """Call the notebook's functions, with a fresh time budget for all the calls."""

        def call(request: Request, link: GraderLink) -> Reply:
            with self._closing_on_failure():
                answer = self._ask(request, lambda asked: answer_callback(asked, link, lenders))
                return Reply.of(answer, request, link.packer)

        self.stand_after(len(self._history) if after_cells is None else after_cells)
        self._start_clock(self.limits.with_seconds(terms.seconds))
        self._terms = [terms]
        try:
            yield call
        finally:
            self._terms = []

    @property
    def is_spent(self) -> bool:
        return self.seconds_used > self.limits.notebook_seconds

    def _run(self, request: RunCell, limits: Limits, run: CellRun) -> None:
        self._start_clock(limits)
        with self._closing_on_failure():
            answer = self._ask(request)
            if not isinstance(answer, CellFinished):
                raise Garbage("not a cell's result")
            run.errors = [Raised.from_data(error) for error in answer.errors]
        run.outputs, run.complained = answer.outputs, answer.complained

    def _run_again(self, cell: _PastCell) -> None:
        if self.is_spent:
            cell.request = replace(cell.request, definitions_only=True)
        try:
            if not cell.is_lost:
                self._run(cell.request, cell.limits, CellRun())
            self._cells_run += 1
        except Stopped:
            cell.is_lost = self._line in cell.request.skip
            cell.request.skip.append(self._line)

    def _start_clock(self, limits: Limits) -> None:
        assert self._process
        self.seconds_used += self._process.seconds_used
        self._process.start_clock(limits)

    def _ask(self, request: Message, called_back: Ask | None = None) -> Message:
        """A request that is made while a call back is being answered belongs to the outer one."""
        if self._depth >= _DEEPEST_CALL_BACK:
            raise Stopped(Outcome.ERROR, Fault.ENDLESS_CALL_BACK.filled())
        if self._depth == 0:
            self._number += 1
        self._line = 0
        messages, self._terms = [*self._terms, request], []
        self._depth += 1
        try:
            while True:
                match answer := self._exchange(messages):
                    case Statement(line):
                        self._line, messages = line, []
                    case Borrow() | UseObject() if called_back:
                        messages = [called_back(answer)]
                    case _:
                        return answer
        finally:
            self._depth -= 1

    def _exchange(self, messages: list[Message]) -> Message:
        if not self._process:
            raise crashed()  # In a request that a call back made.
        self._process.write(b"".join(frame(message, self._number) for message in messages))
        answer, number = read_frame(self._process.read, self.limits.result_mb * MEGABYTE)
        if number != self._number:
            raise Garbage("an answer to another request")
        if isinstance(answer, LimitReached) and answer.limit in ("memory_mb", "disk_mb"):
            self._process.confirm_limit(answer.limit)
            raise self.limits.exceeded(answer.limit)
        return answer

    @contextlib.contextmanager
    def _closing_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self.close()
            if isinstance(error, TooLarge):
                raise self.limits.exceeded("result_mb") from error
            if isinstance(error, Garbage | EOFError):
                raise (crashed() if isinstance(error, EOFError) else garbled()) from error
            raise
