"""Make an exercise's clues from its reference, its other right answers and its public inputs."""

import ast
import contextlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from gradelab.checks.calls import Call
from gradelab.checks.clues import Clues, Probe
from gradelab.grading.policy import MarkingRules, own_time_limited
from gradelab.grading.smaller import cut, ladder, variants
from gradelab.model.limits import Stopped
from gradelab.notebooks.questions import Question
from gradelab.runner.objects import split_keywords
from gradelab.suspects.right_values import values_met
from gradelab.values.numeric import flat_numbers, holds_arrays
from gradelab.values.packing import has_handle, pack, unpack

_CALLS_USED, _MOST_DIGESTS, _MOST_VARIANTS, _LONGEST_VARIED = 4, 1200, 16, 400


def right_sources(rules: MarkingRules, exercise: str) -> list[str]:
    """The reference and the other right answers, each with what it needs."""
    code = rules.key.code
    needed = dict.fromkeys(code.solutions.bindings[n] for n in code.solutions.reach(exercise))
    own = [node for node in needed if isinstance(node, ast.FunctionDef)]
    others = (answer for answer in code.right_answers if answer.exercise == exercise)
    return [
        "\n".join(map(ast.unparse, own)),
        *(each.as_cell(code.facts[exercise].kind) for each in others),
    ]


def make_clues(rules: MarkingRules, exercise: str, line_hints: bool) -> Clues:
    is_function = rules.key.facts(exercise).kind is Question.FUNCTION
    if rules.lenders[exercise].is_answer_sheet:
        return Clues(line_hints=line_hints and is_function)  # Nothing of its results.
    calls = [
        (run.check.id, call)
        for run in rules.key.proof(exercise).checks
        for call in run.calls[:2]
        if is_function and not run.check.hidden and call.function == exercise
        if not has_handle(call.packed) and not call.reply.error
    ][:_CALLS_USED]
    with np.errstate(all="ignore"):
        digests = _right_values(rules, exercise, [call for _, call in calls]) if line_hints else []
        more = list(islice(_variants(rules, calls), _MOST_VARIANTS)) if line_hints else []
        return Clues(list(_probes(rules, exercise, calls)), " ".join(digests), line_hints, more)


def _right_values(rules: MarkingRules, exercise: str, calls: list[Call]) -> list[str]:
    met: dict[str, None] = {}
    for source in right_sources(rules, exercise):
        for call in calls:
            namespace = dict(rules.key.code.references)
            with contextlib.suppress(Exception):
                run = partial(lambda c, n: _called(n[exercise], c), call, namespace)
                met |= dict.fromkeys(values_met(source, namespace, run))
    return sorted(list(met)[:_MOST_DIGESTS])


def _called(function: Any, call: Call) -> Any:
    arguments, keywords = split_keywords(call.arguments, call.request.keywords)
    return function(*arguments, **keywords)


def _probes(rules: MarkingRules, exercise: str, calls: list[tuple[str, Call]]) -> Iterator[Probe]:
    compared = [(id_, c) for id_, c in calls if c.is_comparison and not c.compares_arguments]
    rungs = (_probe(rules, id_, c, each) for id_, c in compared for each in ladder(c.arguments))
    found = {str(probe.arguments): probe for probe in rungs if probe}
    yield from sorted(found.values(), key=lambda probe: _size(unpack(probe.arguments)))[:12]
    for id_, call in compared[:2]:
        names = rules.key.facts(exercise).parameters[
            : len(call.packed) - len(call.request.keywords)
        ]
        for position, name in enumerate([*names, *call.request.keywords]):
            arguments = call.arguments
            if isinstance(arguments[position], float) and arguments[position]:
                arguments[position] = 0.0
                if probe := _probe(rules, id_, call, arguments):
                    yield replace(probe, zeroed=name)
        one = cut(call.arguments, 1)
        if isinstance(one[0] if one else None, np.ndarray) and (p := _probe(rules, id_, call, one)):
            yield replace(p, is_one_example=True)


def _variants(rules: MarkingRules, calls: list[tuple[str, Call]]) -> Iterator[Probe]:
    for id_, call in calls:
        is_plain = not holds_arrays(call.arguments) and len(str(call.packed)) <= _LONGEST_VARIED
        if call.is_comparison and not call.compares_arguments and is_plain:
            probes = (_probe(rules, id_, call, each) for each in variants(call.arguments))
            yield from filter(None, probes)


def _size(value: Any) -> int:
    if isinstance(value, list | tuple):
        return sum(map(_size, value))
    return value.size if isinstance(value, np.ndarray) else 1


def _probe(rules: MarkingRules, check: str, call: Call, arguments: list[Any]) -> Probe | None:
    """None unless the reference and all the other right answers agree on a finite result."""
    code, exercise = rules.key.code, call.function
    call = replace(call, request=replace(call.request, arguments=list(map(pack, arguments))))
    others = [answer.function for answer in code.right_answers if answer.exercise == exercise]
    try:
        with own_time_limited(rules.limits):
            expected = pack(_called(code.references[exercise], call))
            call = replace(call, expected=call.comparable(unpack(expected)))
            agree = all(call.accepts(unpack(pack(_called(other, call)))) for other in others)
    except (Exception, Stopped):
        return None
    numbers = flat_numbers(unpack(expected))
    if not agree or (numbers is not None and not np.isfinite(numbers).all()):
        return None
    return Probe(check, call.packed, call.request.keywords, expected)
