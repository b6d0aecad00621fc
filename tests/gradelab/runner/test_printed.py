"""A reply holds what the call printed, and the way to an error through the student's code."""

import pytest

from gradelab.runner.callers import in_this_process
from gradelab.runner.guard import GraderLink
from gradelab.runner.messages import BeginExercise, CallFunction, Failed
from gradelab.runner.printed import MOST_CHARACTERS
from gradelab.runner.replies import Reply

CODE = """
import json
def count(n):
    for i in range(n):
        print("step", i)
    return n
def inner(n):
    return inner(n - 1) if n else json.loads("{")
def outer(n):
    print("before")
    return inner(n)
"""


def reply_to(name, argument, printed=True):
    namespace = {}
    exec(compile(CODE, "cell", "exec"), namespace)
    with in_this_process(namespace, BeginExercise(printed=printed), {}) as call:
        return call(CallFunction(name, [argument]), GraderLink(None))


def test_short_output_is_whole():
    assert reply_to("count", 2).printed == "step 0\nstep 1\n"
    assert reply_to("count", 0).printed == ""


def test_long_output_keeps_whole_lines_from_both_ends():
    text = reply_to("count", 50_000).printed
    lines = text.splitlines()
    assert (lines[0], lines[-1], lines.count("…")) == ("step 0", "step 49999", 1)
    assert all(line.startswith("step ") for line in lines if line != "…")
    assert len(text) <= MOST_CHARACTERS


def test_what_a_reference_prints_is_not_in_its_reply():
    assert reply_to("count", 2, printed=False).printed == ""


def test_an_error_comes_with_the_output_and_the_students_own_frames():
    reply = reply_to("outer", 30)
    assert reply.printed == "before\n"
    assert reply.error.traceback == (("cell", 11, "outer"), ("cell", 8, "inner"))


@pytest.mark.parametrize("frames", [5, "text", [1, ["a", "b", "c"], ["a", 1]]])
def test_a_malformed_traceback_is_dropped_and_output_is_cut(frames):
    error = {"kind": "E", "message": "", "file": "", "line": 0, "traceback": frames}
    answer = Failed(error, "\ud800" * 10_000)
    reply = Reply.of(answer, CallFunction("f", []), GraderLink(None).packer)
    assert reply.error.traceback == ()
    assert reply.printed == "?" * MOST_CHARACTERS
