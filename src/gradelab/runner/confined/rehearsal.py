"""Serve a made-up notebook before the first fork, so that no child pays for what is done once."""

import io
from types import ModuleType

import numpy as np

from gradelab.runner.messages import BeginExercise, CallFunction, Message, RunCell
from gradelab.runner.serve import Server
from gradelab.runner.shell import Shell
from gradelab.runner.steps import precompiled
from gradelab.runner.wire import frame
from gradelab.values.packing import pack

_FILE = "<rehearsal>"
_CELL = """
import numpy as np
def f(x, k):
    return np.sum(x) - np.mean(x), k * x
assert np.allclose(f(np.ones(2), 1)[0], 1)
[1.5]
"""
_ROUNDS = 10  # Python rewrites code that has run a few times, which in a fork copies it.


def rehearse(shell: Shell) -> None:
    """It leaves no trace that a notebook could see."""
    requests: list[Message] = [
        RunCell(_FILE, _CELL, strict=False, students=True),
        RunCell(_FILE, _CELL, strict=True, students=False, compiled=precompiled(_CELL, _FILE)),
        BeginExercise("f", ["x", "k"]),
        CallFunction("f", [pack(np.ones((2, 2))), 0.5]),
    ]
    incoming = b"".join(map(frame, requests))
    for _ in range(_ROUNDS):
        Server(shell, io.BytesIO(incoming), io.BytesIO()).answer_all()
    shell.start_over()


def rehearse_plotting(shell: Shell, pyplot: ModuleType) -> None:
    # The labels of a logarithmic axis are formulas, whose grammar is slow to build.
    pyplot.semilogx([1, 10], [0, 1], "o-", label="line")
    pyplot.legend()
    pack(pyplot.gcf())
    shell.events.trigger("post_execute")
