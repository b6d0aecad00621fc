"""For an exercise whose function may change its arguments."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from operator import is_, setitem
from typing import Any

import numpy as np

from gradelab.runner.given_arrays import arrays_in
from gradelab.runner.messages import Request
from gradelab.runner.replies import Reply
from gradelab.values.compare import alike
from gradelab.values.kind import Tolerance
from gradelab.values.numeric import as_array
from gradelab.values.packing import unpack


def arguments_after(request: Request, reply: Reply) -> Any:
    """As the call left them. A single one is given as it is."""
    values = [reply.after.get(i, unpack(packed)) for i, packed in enumerate(request.arguments)]
    return values[0] if len(values) == 1 else tuple(values)


class OwnArguments:
    """What one check has handed to one side. It changes as that side's copies do."""

    def __init__(self, undo: ExitStack) -> None:
        """Closing `undo` takes the changes back."""
        self._undo = undo
        self._arrays: dict[str, list[dict[str, Any]]] = defaultdict(list)

    def call(self, send: Callable[[Request], Reply], request: Request, arguments: list[Any]) -> Any:
        self._arrays[request.name].append(dict(arrays_in(arguments)))
        reply = send(request)
        for change in reply.changed_arrays:
            match change:
                case [str(name), int(ago), str(path), now] if 0 <= ago < len(self._arrays[name]):
                    self._fill(self._arrays[name][-1 - ago].get(path), now)
        for position, value in reply.after.items():
            if 0 <= position < len(arguments):
                self._follow(arguments[position], value)
        return reply.value

    def _fill(self, own: Any, now: Any) -> None:
        if own is not None and type(now) is type(own) and own.shape == now.shape:
            array = as_array(own)
            before = array.copy()
            array[...] = as_array(now)
            self._undo.callback(np.copyto, array, before)

    def _follow(self, own: Any, now: Any) -> Any:
        """Change a list or dict like its copy. An array that was replaced in it stays as it was."""
        if type(own) is not type(now):
            return now
        if isinstance(own, list | tuple):
            items = [*map(self._follow, own, now), *now[len(own) :]]
            if isinstance(own, list):
                self._undo.callback(setitem, own, slice(None), list(own))
                own[:] = items
            return own if all(map(is_, own, items)) and len(own) == len(items) else now
        if isinstance(own, dict):
            entries = {key: self._follow(own.get(key), item) for key, item in now.items()}
            self._undo.callback(_refill, own, dict(own))
            _refill(own, entries)
            return own
        return own if alike(now, own, Tolerance(0, 0)) else now


def _refill(own: dict[Any, Any], entries: dict[Any, Any]) -> None:
    own.clear()
    own.update(entries)
