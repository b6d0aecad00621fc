"""The grader's side of the handles: what student code may do with an object that a check passed."""

import inspect
from typing import Any

from gradelab.runner.messages import Failed, Returned, UseObject
from gradelab.runner.objects import Action, Link, Remote, split_keywords
from gradelab.runner.ownership import is_students_module
from gradelab.runner.replies import refusal_to_answer
from gradelab.values.kinds.opaque import described, name_of

# A library's object may have any power, so it offers only the methods of a model.
_OF_A_MODEL = """
    __call__ __iter__ __next__ __len__ fit partial_fit predict predict_proba decision_function score
    transform fit_transform inverse_transform
"""


class GraderLink(Link):
    is_truthy = False
    """`assert student(x)` must not pass on an object."""

    is_answering = False

    def answer(self, request: UseObject) -> Returned | Failed:
        was_answering, self.is_answering = self.is_answering, True
        try:
            arguments, keywords = split_keywords(
                self.packer.unpack(request.arguments), request.keywords
            )
            return Returned(self.packer.pack(self.operation(request)(*arguments, **keywords)))
        except Exception as error:
            return refusal_to_answer(error, self._misuse(request, error))
        finally:
            self.is_answering = was_answering

    def _misuse(self, request: UseObject, error: Exception) -> str:
        """It tells no more than the handle did. The error's text could quote the instructor."""
        if not 0 <= request.number < len(self._objects):
            return "the check passed no such object"
        target = self._objects[request.number]
        what, name = described(name_of(target)), request.name
        if not isinstance(error, AttributeError) or error.obj is not target or error.name != name:
            return f"the check passed {what}, which cannot be used in this way"
        if isinstance(target, type) or inspect.isroutine(target):
            return f"the check passed {what}, which has no `{name}`: call it, and use the result"
        methods = [f"`{each}`" for each in self.methods_of(target) if not each.startswith("_")]
        others = f"; it has {', '.join(methods)}" if methods else ""
        return f"{what} from the check offers no `{name}`{others}"

    def methods_of(self, value: Any) -> list[str]:
        return [name for name in super().methods_of(value) if _offers(value, name)]

    def allows(self, target: Any, action: Action, name: str) -> bool:
        if action is Action.CALL_METHOD:
            return name in self.methods_of(target) or (
                name == "__deepcopy__" and not callable(target)
            )
        if name.startswith("_") or inspect.isroutine(inspect.getattr_static(target, name, None)):
            return False
        if isinstance(target, Remote):
            return True
        if _is_given_whole(target):
            return action is Action.GET or hasattr(target, name)
        return action is Action.GET and name.endswith("_") and hasattr(type(target), "fit")


def _offers(value: Any, name: str) -> bool:
    if isinstance(value, Remote) or name in _OF_A_MODEL.split():
        return True
    definer = next(base for base in type(value).__mro__ if name in vars(base))
    return _is_given_whole(value) and is_students_module(definer.__module__)


def _is_given_whole(value: Any) -> bool:
    """An instance of the instructor's class, unless a check made it to stand for a function."""
    module = str(type(value).__module__)
    is_from_a_check = module.rpartition(".")[2].startswith(("test_", "conftest"))
    return is_students_module(module) and not (is_from_a_check and callable(value))
