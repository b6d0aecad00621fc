"""Count the steps of edited code, so that it ends by a count and never by the clock."""

import ast
import sys
from collections.abc import Callable
from itertools import count, islice
from types import FrameType
from typing import Any

_LARGEST_BYTES, _LARGEST_INTEGER_BYTES = 1 << 19, 1 << 11
_CONTAINERS = (list, tuple, dict)
_EARLY, _DEEPEST, _LARGEST_EXPONENT = 32, 1000, 2000


class OutOfSteps(Exception):
    pass


class Steps:
    def __init__(self) -> None:
        self.taken, self.allowed = 0, 0
        self._outermost: FrameType | None = None

    def begin(self, allowed: int) -> None:
        self.taken, self.allowed, self._outermost = 0, allowed, None

    def variables(self) -> list[Any]:
        """As the first function that took a step left them."""
        return list(self._outermost.f_locals.values()) if self._outermost else []

    def __call__(self) -> None:
        self._outermost = self._outermost or sys._getframe(1)
        self.taken += 1
        if self.taken > self.allowed:
            raise OutOfSteps
        if self.taken <= _EARLY or self.taken % 4 == 0:
            values = sys._getframe(1).f_locals.values()
            if any(map(_runs_away, values)) or _is_too_deep():
                raise OutOfSteps


def _is_too_deep() -> bool:
    """A RecursionError could strike in the middle of a message to the grader."""
    try:
        sys._getframe(min(sys.getrecursionlimit(), _DEEPEST) - 200)
    except ValueError:
        return False
    return True


def _runs_away(value: object) -> bool:
    """An edit can double a value in each round, or put a list inside itself.

    One call of a library on such a value may never return.
    """
    if type(value) in _CONTAINERS:
        inner = _last_containers(value)
        inner += [each for container in inner for each in _last_containers(container)]
        if any(each is value for each in inner):
            return True
    return sys.getsizeof(value) > (_LARGEST_INTEGER_BYTES if type(value) is int else _LARGEST_BYTES)


def _last_containers(value: Any) -> list[Any]:
    items = reversed(value.values() if type(value) is dict else value)
    return [each for each in islice(items, 3) if type(each) in _CONTAINERS]


def modest(exponent: Any) -> Any:
    """One power of whole numbers can take for ever, with no step to count."""
    if type(exponent) is int and exponent > _LARGEST_EXPONENT:
        raise OutOfSteps
    return exponent


def is_a_power(node: ast.AST) -> bool:
    return isinstance(getattr(node, "op", None), ast.Pow)


def guarded(exponent: ast.expr) -> ast.expr:
    if isinstance(exponent, ast.Constant):
        return exponent
    guard = ast.copy_location(ast.Name("__modest__", ast.Load()), exponent)
    return ast.copy_location(ast.Call(guard, [exponent], []), exponent)


def guard_power(node: ast.AST) -> None:
    match node:
        case ast.BinOp(_, ast.Pow(), exponent):
            node.right = guarded(exponent)
        case ast.AugAssign(_, ast.Pow(), exponent):
            node.value = guarded(exponent)


def count_steps(tree: ast.AST) -> None:
    """Have every loop and every function call `__step__`, and every power `__modest__`."""
    for node in ast.walk(tree):
        guard_power(node)
        if isinstance(node, ast.For | ast.While | ast.FunctionDef):
            step = ast.Expr(ast.Call(ast.Name("__step__", ast.Load()), [], []))
            node.body.insert(0, ast.fix_missing_locations(ast.copy_location(step, node)))


def lines_run(call: Callable[[], object], most: int) -> int:
    """In any Python code at all. Counting is slow, so it ends at `most`."""
    counter, earlier = count(), sys.gettrace()

    def trace(*_: object) -> Any:
        if next(counter) < most:
            return trace
        sys.settrace(None)
        return None

    sys.settrace(trace)
    try:
        call()
    finally:
        sys.settrace(earlier)
    return next(counter)
