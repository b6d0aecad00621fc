"""Count the steps of edited code, so that it ends by a count and never by the clock."""

import ast
import sys

_LARGEST_LOCAL_BYTES = 1 << 19


class OutOfSteps(Exception):
    pass


class Steps:
    def __init__(self) -> None:
        self.taken, self.allowed = 0, 0

    def __call__(self) -> None:
        self.taken += 1
        if self.taken > self.allowed:
            raise OutOfSteps
        # An edit can make a value double in each round.
        if self.taken % 4 == 0:
            values = sys._getframe(1).f_locals.values()
            if max(map(sys.getsizeof, values), default=0) > _LARGEST_LOCAL_BYTES:
                raise OutOfSteps


def count_steps(tree: ast.AST) -> None:
    """Have every loop and every function call `__step__`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.For | ast.While | ast.FunctionDef):
            step = ast.Expr(ast.Call(ast.Name("__step__", ast.Load()), [], []))
            node.body.insert(0, ast.fix_missing_locations(ast.copy_location(step, node)))
