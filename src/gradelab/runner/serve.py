"""The student's side of the channel: run cells and call functions on request.

Run as a module it serves on standard input and output, which is how self-checks start it.
"""

import json
import os
import sys
from collections.abc import Callable
from typing import Any, BinaryIO

from gradelab.model.limits import Limits
from gradelab.runner.invoke import invoke
from gradelab.runner.shell import Outputs, Shell
from gradelab.runner.wire import frame, pack, read_frame, unpack


class Server:
    def __init__(self, shell: Shell, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        self._shell, self._incoming, self._outgoing = shell, incoming, outgoing
        self._pid = os.getpid()
        self._request_id = 0

    def serve(self) -> None:
        # Where a Jupyter kernel puts the notebook's folder: after the standard library.
        libraries = (i for i, entry in enumerate(sys.path) if entry.endswith("-packages"))
        sys.path.insert(next(libraries, len(sys.path)), os.getcwd())
        while True:
            try:
                request = read_frame(self._incoming.read)
            except EOFError:
                return
            self._request_id = request["id"]
            self._send(self._run(request) if "source" in request else self._call(request))

    def _send(self, message: dict[str, Any]) -> None:
        if os.getpid() != self._pid:
            os._exit(0)  # A copy made by the student's os.fork() must not answer too.
        self._outgoing.write(frame(message | {"id": self._request_id}))
        self._outgoing.flush()

    def _run(self, request: dict[str, Any]) -> dict[str, Any]:
        return self._shell.run(
            request["file"], request["source"], request, lambda line: self._send({"line": line})
        )

    def _call(self, request: dict[str, Any]) -> dict[str, Any]:
        namespace = self._shell.user_ns
        self._shell.outputs = Outputs(self._shell.limits)
        own = {name: namespace[name] for name in request["borrowed"] if name in namespace}
        namespace.update(
            {name: self._stand_in(name, own.get(name)) for name in request["borrowed"]}
        )
        try:
            return invoke(namespace, request["function"], request["arguments"], BaseException)
        finally:
            for name in request["borrowed"]:
                namespace.pop(name, None)
            namespace.update(own)

    def _stand_in(self, name: str, own: Any) -> Callable[..., Any]:
        """A function that has the grader work out the right result, on its side of the wall."""

        def ask(*arguments: Any, **keywords: Any) -> Any:
            # Students name their own parameters, so keywords travel by position where they can.
            code = getattr(own, "__code__", None)
            for parameter in code.co_varnames[len(arguments) : code.co_argcount] if code else ():
                if parameter not in keywords:
                    break
                arguments += (keywords.pop(parameter),)
            self._send({"borrow": name, "arguments": pack([arguments, keywords])})
            answer = read_frame(self._incoming.read)
            if "value" not in answer:
                raise ValueError(f"{name} cannot take these arguments")
            return unpack(answer["value"])

        return ask


def detach_standard_streams() -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    os.close(nowhere)


if __name__ == "__main__":
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies:
        detach_standard_streams()
        server = Server(Shell.start(Limits(**json.loads(sys.argv[1]))), requests, replies)
        replies.write(frame({"ready": True}))
        replies.flush()
        server.serve()
    os._exit(0)  # Without waiting for threads that the notebook started.
