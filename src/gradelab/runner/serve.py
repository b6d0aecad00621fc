"""The student's side of the channel: run cells and call functions on request.

Run as a module it serves on standard input and output, which is how self-checks start it.
"""

import json
import os
import sys
import threading
from typing import BinaryIO

from gradelab.model.limits import Limits
from gradelab.runner.invoke import Invoker
from gradelab.runner.messages import (
    BeginExercise,
    Borrow,
    CellFinished,
    Message,
    Ready,
    Request,
    RunCell,
    Statement,
    UseObject,
)
from gradelab.runner.module_loader import ModuleFinder
from gradelab.runner.outputs import Outputs
from gradelab.runner.ownership import import_from
from gradelab.runner.refusals import refusing_as_in_grading
from gradelab.runner.replies import describe
from gradelab.runner.shell import Shell
from gradelab.runner.wire import frame, read_frame
from gradelab.values.libraries import import_when_needed


class Server:
    def __init__(self, shell: Shell, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        self._shell, self._incoming, self._outgoing = shell, incoming, outgoing
        self._pid = os.getpid()
        self._number = 0
        self._finder = ModuleFinder()
        self._invoker: Invoker | None = None
        self._one_at_a_time = threading.RLock()

    def serve(self) -> None:
        import_when_needed()
        import_from(os.getcwd())
        self.answer_all()

    def answer_all(self) -> None:
        while True:
            try:
                request, self._number = read_frame(self._incoming.read)
            except EOFError:
                return
            self._handle(request)

    def _handle(self, request: Message) -> None:
        if isinstance(request, Request):
            self._shell.outputs = Outputs(self._shell.limits)
            self._call(request)
            return
        if self._invoker:
            self._invoker.close()
        match request:
            case RunCell():
                self._send(self._run_cell(request))
            case BeginExercise():
                self._finder.take_over(request.modules.values())
                self._invoker = Invoker(self._shell.user_ns, request, self._ask, BaseException)

    def _call(self, request: Request) -> None:
        assert self._invoker, "no exercise has begun"
        self._send(self._invoker.call(request))

    def _run_cell(self, request: RunCell) -> Message:
        """What fails in a module counts as an error of the cell that imports it."""
        self._finder.take_over(request.modules)
        self._finder.unreported.clear()
        answer = self._shell.run(request, lambda line: self._send(Statement(line)))
        if isinstance(answer, CellFinished):
            namespace, errors = self._shell.user_ns, self._finder.unreported
            answer.errors.extend(describe(error, namespace, request.modules) for error in errors)
        return answer

    def _send(self, message: Message) -> None:
        if os.getpid() != self._pid:
            os._exit(0)  # A copy made by the student's os.fork() must not answer too.
        self._outgoing.write(frame(message, self._number))
        self._outgoing.flush()

    def _ask(self, request: Borrow | UseObject) -> Message:
        with self._one_at_a_time:
            self._send(request)
            # The check's function may itself call the student's code before it answers.
            while isinstance(answer := read_frame(self._incoming.read)[0], Request):
                self._call(answer)
        return answer


def detach_standard_streams() -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    os.close(nowhere)


if __name__ == "__main__":
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies:
        detach_standard_streams()
        settings = json.loads(sys.argv[1])
        started = Shell.start(Limits(**settings["limits"]))
        replies.write(frame(Ready()))
        replies.flush()
        with refusing_as_in_grading(started.user_ns, settings["readable"]):
            Server(started, requests, replies).serve()
    os._exit(0)  # Without waiting for threads that the notebook started.
