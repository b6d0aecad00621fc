"""The grader's side of the channel: one notebook's state, kept across crashes."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from gradelab.model.limits import MEGABYTE, Limits, Stopped, crashed, garbled
from gradelab.runner.invoke import Raised, Reply
from gradelab.runner.process import Process
from gradelab.runner.wire import Garbage, TooLarge, frame, pack, read_frame, unpack

Helpers = Mapping[str, Callable[..., Any]]
_STOPS_PER_CELL = 3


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


class Session:
    """When a statement kills the process, a new one runs the notebook again without it."""

    def __init__(self, launch: Callable[[], Process], limits: Limits) -> None:
        self.limits = limits
        self.seconds_used = 0.0
        self._launch = launch
        self._process: Process | None = launch()
        self._history: list[tuple[dict[str, Any], Limits]] = []
        self._request_id = 0
        self._line = 0

    def close(self) -> None:
        if self._process:
            self.seconds_used += self._process.seconds_used
            self._process.close()
            self._process = None

    def run_cell(
        self, file: str, source: str, *, strict: bool, limits: Limits, students: bool = True
    ) -> CellRun:
        request: dict[str, Any] = {"file": file, "source": source, "strict": strict, "skip": []}
        request["students"] = students
        run = CellRun()
        while len(run.stops) <= _STOPS_PER_CELL:
            spent = self.seconds_used > self.limits.notebook_seconds
            request["definitions_only"] = not strict and (
                spent or len(run.stops) == _STOPS_PER_CELL
            )
            self.begin(limits)
            try:
                with self._closing_on_failure():
                    match self._ask(request, {}):
                        case {"outputs": list(outputs), "errors": list(errors), "complained": flag}:
                            run.errors = [Raised.from_data(error) for error in errors]
                            run.outputs, run.complained = outputs, bool(flag)
                        case _:
                            raise Garbage("not a cell's result")
            except Stopped as stop:
                run.stops.append((self._line, stop))
                request["skip"].append(self._line)
                if not strict:
                    continue
            self._history.append((request, limits))
            break
        return run

    def begin(self, limits: Limits) -> None:
        """Start a fresh time budget, in a process that has run all the cells so far."""
        while self._process is None:
            self._process = self._launch()
            for position, (request, cell_limits) in enumerate(self._history):
                request["definitions_only"] |= self.seconds_used > self.limits.notebook_seconds
                self._start_clock(cell_limits)
                try:
                    with self._closing_on_failure():
                        self._ask(request, {})
                except Stopped:
                    if self._line in request["skip"]:
                        del self._history[position]
                    request["skip"].append(self._line)
                    break
        self._start_clock(limits)

    def call(self, function: str, arguments: list[Any], helpers: Helpers) -> Reply:
        """Call with packed arguments. `helpers` answer here for the functions of their names."""
        request = {"function": function, "arguments": arguments, "borrowed": list(helpers)}
        with self._closing_on_failure():
            return Reply.from_data(self._ask(request, helpers))

    def _start_clock(self, limits: Limits) -> None:
        assert self._process
        self.seconds_used += self._process.seconds_used
        self._process.start_clock(limits)

    def _ask(self, request: dict[str, Any], helpers: Helpers) -> dict[str, Any]:
        assert self._process
        self._request_id += 1
        self._line = 0
        self._process.write(frame(request | {"id": self._request_id}))
        while True:
            message = read_frame(self._process.read, self.limits.result_mb * MEGABYTE)
            if message.get("id") != self._request_id:
                raise Garbage("an answer to another request")
            match message:
                case {"line": int(line)}:
                    self._line = line
                case {"borrow": str(name), "arguments": packed} if name in helpers:
                    self._process.write(frame(_lend(helpers[name], packed)))
                case {"limit": "memory_mb" | "disk_mb" as limit}:
                    raise self.limits.exceeded(limit)
                case _:
                    return message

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


def _lend(helper: Callable[..., Any], packed: Any) -> dict[str, Any]:
    try:
        arguments, keywords = unpack(packed)
        return {"value": pack(helper(*arguments, **keywords))}
    except Exception:
        return {}  # The error's text could quote the reference.
