"""Diagnoses of a name that is undefined, or is not the one that was meant."""

import ast
import builtins
import difflib
import sys
from collections.abc import Sequence

from gradelab.diagnosis.finding import Diagnosis, Evidence
from gradelab.model.feedback import Wording
from gradelab.notebooks.code import DEFINITIONS, Program, positional_names
from gradelab.notebooks.functions import function_named, local_names, names_read
from gradelab.runner.replies import Cause, Raised

_SHORTEST_MISSPELLING = 4


def undefined_name(evidence: Evidence) -> Diagnosis | None:
    program = evidence.program
    for error in evidence.run.errors:
        if error.cause is Cause.UNDEFINED_NAME and program.mentions(error.name):
            if typo := _typo(error, program):
                return typo
            if path := program.module_at(error.file):
                feedback = Wording.UNDEFINED_IN_MODULE.filled(name=error.name, file=path)
                return Diagnosis("undefined_name", feedback)
            return Diagnosis.named_after(Wording.UNDEFINED_NAME.filled(name=error.name))
    return None


def global_for_argument(evidence: Evidence) -> Diagnosis | None:
    """`x` for `X` raises no error where the notebook happens to have an `x`."""
    program = evidence.program
    function = function_named(program, evidence.run.exercise)
    if function is None:
        return None
    read, local = names_read(function), local_names(function)
    parameters = {name.lower(): name for name in positional_names(function)}
    for name in (name for name in read if name not in local and name.lower() in parameters):
        meant, binding = parameters[name.lower()], program.bindings.get(name)
        may_be_a_constant = name.isupper() and meant in read
        if binding and not isinstance(binding, DEFINITIONS) and not may_be_a_constant:
            return _named_typo(name, meant)
    return None


def _typo(error: Raised, program: Program) -> Diagnosis | None:
    typed, place = error.name, error.traceback[-1].function if error.traceback else ""
    function = function_named(program, place)
    local = local_names(function) if function else []
    if "self" in local and typed in _attributes(program.bindings[place.partition(".")[0]]):
        return Diagnosis.named_after(Wording.MISSING_SELF_DOT.filled(name=typed))
    has_a_twin = typed.lower() in map(str.lower, local)
    if typed in local or (typed in program.bindings and not has_a_twin):
        return None  # It is spelt rightly, and is out of reach.
    # A module cannot see the notebook's names, and so cannot have meant one.
    shared = [] if program.module_at(error.file) else list(program.bindings)
    meant = _meant(typed, [*local, *shared, *vars(builtins)])
    return _named_typo(typed, meant) if meant else None


def _named_typo(typed: str, meant: str) -> Diagnosis:
    wording = Wording.TYPO_OF_CASE if typed.lower() == meant.lower() else Wording.TYPO
    return Diagnosis("typo", wording.filled(name=typed, meant=meant))


def _meant(typed: str, at_hand: Sequence[str]) -> str:
    """The name that differs from this one in case, or by a slip of the fingers."""
    if same_letters := [name for name in at_hand if name.lower() == typed.lower()]:
        return same_letters[0]
    if len(typed) < _SHORTEST_MISSPELLING or typed in sys.stdlib_module_names:
        return ""
    # `X_test` beside `y_test`, or `theta2` beside `theta1`, is another thing and no typo.
    stem = typed.rstrip("0123456789")
    similar = [n for n in at_hand if n[0] == typed[0] and n.rstrip("0123456789") != stem]
    close = difflib.get_close_matches(typed, similar, n=1, cutoff=0.8)
    return close[0] if close else ""


def _attributes(cls: ast.stmt) -> set[str]:
    """Those that the class sets on `self`, and its methods."""
    names = set()
    for node in ast.walk(cls):
        match node:
            case ast.Attribute(ast.Name("self"), name, ast.Store()) | ast.FunctionDef(name):
                names.add(name)
    return names
