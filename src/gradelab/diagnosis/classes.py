"""Diagnoses of the slips that people make with their first classes."""

import ast
from collections.abc import Iterable

from gradelab.checks.assertions import NotClose
from gradelab.checks.calls import Call
from gradelab.checks.verdict import left_unwritten
from gradelab.diagnosis.finding import Diagnosis, Evidence
from gradelab.model.feedback import Wording
from gradelab.notebooks.code import Program, positional_names
from gradelab.notebooks.functions import (
    classes_behind,
    function_named,
    given_names,
    gives_a_result,
    lacks_self,
    methods_of,
)
from gradelab.runner.replies import Raised
from gradelab.values.kind import Mismatch


def method_of(call: Call, exercise: str, program: Program) -> str:
    """The qualified name of the student's method behind a call, if there is one."""
    if not call.is_on_object:
        is_class = isinstance(program.bindings.get(call.function), ast.ClassDef)
        return f"{call.function}.__init__" if is_class else ""
    classes = classes_behind(program, exercise) if call.is_of_method else ()
    name = call.request.name
    return next((f"{cls.name}.{name}" for cls in classes if name in methods_of(cls)), "")


def argument_names(call: Call, exercise: str, program: Program) -> list[str]:
    """What the student calls each of the call's arguments; empty where that is not known."""
    name = method_of(call, exercise, program)
    method, cls = function_named(program, name), program.bindings.get(name.partition(".")[0])
    if method and isinstance(cls, ast.ClassDef):
        return call.argument_names(given_names(method, cls))
    return call.argument_names(program.parameters(call.function))


def not_written(evidence: Evidence) -> Diagnosis | None:
    error = evidence.check.error
    feedback = left_unwritten(error, evidence.program) if error else None
    return Diagnosis(None, feedback) if feedback else None


def missing_self(evidence: Evidence) -> Diagnosis | None:
    return _missing_self(evidence, classes_behind(evidence.program, evidence.run.exercise))


def missing_self_in_own_class(evidence: Evidence) -> Diagnosis | None:
    cls = evidence.program.bindings.get(evidence.run.exercise)
    return _missing_self(evidence, [cls] if isinstance(cls, ast.ClassDef) else [])


def _missing_self(evidence: Evidence, classes: Iterable[ast.ClassDef]) -> Diagnosis | None:
    error = evidence.check.error
    if not error:
        return None
    for cls in classes:
        for name, method in methods_of(cls).items():
            if lacks_self(method, cls) and _comes_from(error, f"{cls.name}.{name}"):
                parameters = ", ".join(["self", *positional_names(method)])
                header = f"def {name}({parameters})"
                return Diagnosis.named_after(Wording.MISSING_SELF.filled(header=header))
    return None


def _comes_from(error: Raised, method: str) -> bool:
    """Arguments that do not fit leave no frame: only Python's message names the method."""
    is_refused = error.kind == "TypeError" and error.message.startswith(f"{method}(")
    return is_refused or any(frame.function == method for frame in error.traceback)


def class_for_object(evidence: Evidence) -> Diagnosis | None:
    """As in `Scaler.fit(X)`."""
    error, program = evidence.check.error, evidence.program
    if not error or error.kind != "TypeError" or not error.traceback:
        return None
    function = function_named(program, error.traceback[-1].function)
    if not function:
        return None
    for node in ast.walk(function):
        match node:
            case ast.Call(ast.Attribute(ast.Name(cls), name), arguments):
                method = function_named(program, f"{cls}.{name}")
                is_given_self = "self" in map(ast.unparse, arguments[:1])
                needs_object = method and positional_names(method)[:1] == ["self"]
                if needs_object and not is_given_self and _comes_from(error, f"{cls}.{name}"):
                    feedback = Wording.CLASS_FOR_OBJECT.filled(cls=cls, name=name)
                    return Diagnosis.named_after(feedback)
    return None


def method_returns_nothing(evidence: Evidence) -> Diagnosis | None:
    """The check went on to use what a method gave it."""
    run, program = evidence.check, evidence.program
    if run.error or not run.calls or not isinstance(run.failure, Exception):
        return None
    last = run.calls[-1]
    if not last.is_of_method or last.reply.error or last.reply.value is not None:
        return None
    method = function_named(program, method_of(last, evidence.run.exercise, program))
    # A method that rightly returns nothing may be followed by any assertion.
    is_meant_to = method and method.returns and ast.unparse(method.returns) != "None"
    never_does = is_meant_to and method and not gives_a_result(method)
    is_missed = isinstance(run.failure, NotClose) and run.failure.mismatch is Mismatch.NO_RETURN
    if never_does or is_missed or isinstance(run.failure, AttributeError | TypeError):
        return Diagnosis("no_return", Wording.METHOD_RETURNS_NOTHING.filled(name=last.request.name))
    return None
