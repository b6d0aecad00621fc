"""Cells in the portable process, which self-checks use."""

from contextlib import closing
from dataclasses import replace
from functools import partial

import pytest

from gradelab.model.limits import Limits
from gradelab.runner.guard import GraderLink
from gradelab.runner.messages import BeginExercise, CallFunction, Returned, RunCell
from gradelab.runner.process import PlainProcess
from gradelab.runner.replies import refusal_to_answer
from gradelab.runner.session import Session
from gradelab.values.packing import pack

LIMITS = Limits(cpu_seconds=60, output_kb=1, result_mb=0.1)


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebook")
    (folder / "helper.py").write_text("VALUE = 7")
    with closing(Session(partial(PlainProcess, folder, LIMITS), LIMITS)) as opened:
        yield opened


@pytest.fixture
def cell(session):
    def run(source, strict=False, limits=LIMITS):
        return session.run_cell(RunCell("<cell 1>", source, strict, students=True), limits)

    return run


def text(run):
    return "".join(
        o.get("text") or (o.get("result") or o["display"])["text/plain"] for o in run.outputs
    )


def test_an_endless_statement_is_stopped_and_the_rest_runs(cell):
    run = cell("a = 1\nwhile True: pass\nb = 2\na + b", limits=replace(LIMITS, cpu_seconds=1))
    assert [(line, stop.outcome) for line, stop in run.stops] == [(2, "timeout")]
    assert text(run) == "3"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import helper\nhelper.VALUE", "7"),
        ("1 + 1;  # quiet", ""),
        ("'history' in In[-1]", "True"),
        ("word = 'hi'\n!echo {word}", "hi\n"),
        ("%%capture\nprint('quiet')", ""),
        ("display('a')\nprint('b')", "'a'b\n"),
        ("from IPython.display import clear_output\nprint('a')\nclear_output()", ""),
        ("import asyncio\nawait asyncio.sleep(0, 5)", "5"),
        ("from __future__ import annotations\ndef f(x: unknown): pass\nf(1)", ""),
        ("import inspect\ndef g(): pass\ninspect.getsource(g)", "'def g(): pass\\n'"),
        ("import warnings\nwarnings.warn('careful')", "UserWarning: careful\n"),
    ],
)
def test_cells_behave_as_in_jupyter(cell, source, expected):
    run = cell(source)
    assert (text(run), run.errors, run.complained) == (expected, [], False)


def test_a_failure_stops_only_a_strict_cell(cell):
    assert text(cell("1 / 0\n'after'")) == "'after'"
    assert text(cell("1 / 0\n'after'", strict=True)) == ""


@pytest.mark.parametrize(
    ("source", "kind", "line"),
    [
        ("\n\n%time 1\nx = (", "SyntaxError", 4),
        ("\nreturn", "SyntaxError", 2),
        ("%%capture\nassert 0", "AssertionError", 1),
    ],
)
def test_errors_have_their_line(cell, source, kind, line):
    assert [(error.kind, error.line) for error in cell(source).errors] == [(kind, line)]


def test_output_and_figures_are_cut(cell):
    run = cell("print('é' * 5000)\nprint('more')")
    assert text(run) == "é" * 512 + "\n[output cut at the limit output_kb]\n"
    assert "result_mb" in text(cell("display({'image/png': b'x' * 10**6}, raw=True)"))


def test_a_borrowed_function_answers_only_during_the_call(session, cell):
    cell("def inner(value): return 0\ndef outer(x):\n    x.append(1)\n    return inner(value=x[0])")

    def outer(**lenders):
        with session.calling(BeginExercise(lent=list(lenders)), lenders) as call:
            return call(CallFunction("outer", [pack([4])]), GraderLink(None))

    reply = outer(inner=lambda request, _: Returned(request.arguments[0] * 2))
    assert (reply.value, reply.changed) == (8, (0,))
    assert (
        outer(inner=lambda *_: refusal_to_answer(ValueError(), "inner")).error.kind == "ValueError"
    )
    assert outer().value == 0


def test_only_the_instructors_stderr_is_a_complaint(cell, session):
    def instructors(source):
        return session.run_cell(RunCell("<cell 2>", source, strict=True, students=False), LIMITS)

    instructors("import sys\ndef report(): print('wrong', file=sys.stderr)")
    cell("def answer(): print('debugging', file=sys.stderr)")
    assert instructors("%%time\nreport()").complained
    assert not instructors("answer()").complained
