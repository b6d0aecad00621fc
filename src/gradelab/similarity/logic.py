"""What code computes: the steps that lead to its results, whatever their names and their order."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from gradelab.similarity.steps import Scope, Step

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_LEAVING = (ast.Return, ast.Raise, ast.Break, ast.Continue)
_PRINT = ("call", "print")


@dataclass
class Logic:
    """Of the steps that are of use."""

    shapes: dict[int, int] = field(default_factory=dict)
    spellings: dict[int, int] = field(default_factory=dict)
    """Like `shapes`, digests with their lines."""
    lines: set[int] = field(default_factory=set)


def logic_of(statements: Sequence[ast.stmt]) -> Logic:
    body = _Body({})
    body.run(statements)
    pending, seen = [*body.results, *body.values.values()], set()
    logic = Logic()
    while pending:
        if (step := pending.pop()) not in seen:
            seen.add(step)
            logic.lines.add(step.line)
            pending += step.needs
            if not step.inputs:
                continue
            for shape in step.shapes[1:]:
                logic.shapes[shape] = step.line
                if step.spelling:
                    logic.spellings[hash((shape, step.spelling))] = step.line
    return logic


class _Body(Scope):
    def __init__(self, outer: dict[str, Step]) -> None:
        super().__init__()
        self.values = dict(outer)
        self.results: list[Step] = []
        """What can be seen from outside. Code that leads to none of it is dead."""
        self._own: set[str] = set()
        self._prints = True

    def run(self, statements: Sequence[ast.stmt]) -> None:
        for node in statements:
            if isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
                self.values[node.name] = Step("helper", (), 0)
        for node in statements:
            self.line = node.lineno
            self._statement(node)
            if isinstance(node, _LEAVING):
                break

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign():
                value = self.value(node.value)
                for target in node.targets:
                    self.bind(target, value)
                    if isinstance(target, ast.Name):
                        self._own.add(target.id)
            case ast.Return():
                self.results.append(self.step(ast.Return, self.value(node.value)))
            case ast.AugAssign():
                old, change = self.value(node.target), self.value(node.value)
                self.bind(node.target, self.operation(node.op, old, change))
            case ast.AnnAssign(target, value=ast.expr() as given):
                self.bind(target, self.value(given))
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                self._define(node)
            case ast.If():
                self._branch(node)
            case ast.For() | ast.While():
                self._loop(node)
            case ast.Expr(ast.Constant()) | ast.Pass() | ast.Import() | ast.ImportFrom():
                pass
            case ast.Assert() | ast.AnnAssign() | ast.Global() | ast.Nonlocal():
                pass
            case ast.Expr():
                self._effect(node.value)
            case _:
                self._other(node)

    def bind(self, target: ast.expr, value: Step) -> None:
        if isinstance(target, ast.Subscript):
            self._change(target, self.step(ast.Store, self.value(target), value))
        elif isinstance(target, ast.Attribute):
            self.results.append(self.step(ast.Store, self.value(target), value))
        else:
            super().bind(target, value)

    def _change(self, target: ast.expr, step: Step) -> None:
        while isinstance(target, ast.Subscript):
            target = target.value
        if isinstance(target, ast.Name) and target.id in self._own:
            self.values[target.id] = step
        else:
            self.results.append(step)

    def _effect(self, node: ast.expr) -> None:
        step = self.value(node)
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            self._change(node.func.value, step)
        elif self._prints or step.label != _PRINT:
            self.results.append(step)

    def _define(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> None:
        inner = _Body(self.values)
        if isinstance(node, _FUNCTIONS):
            inner.bind_parameters(node.args)
            # Where a value is returned, printing is debugging.
            inner._prints = not any(isinstance(n, ast.Return) and n.value for n in _within(node))
        inner.run(node.body)
        self.results += inner.results

    def _branch(self, node: ast.If) -> None:
        if isinstance(node.test, ast.Constant):
            self.run(node.body if node.test.value else node.orelse)
            return
        test, before = self.value(node.test), dict(self.values)
        self._run_under(test, node.body)
        then, self.values = self.values, before
        self._run_under(test, node.orelse)
        self.line = node.lineno
        for name, value in then.items():
            if (otherwise := self.values.setdefault(name, value)) is not value:
                self.values[name] = self.choice(test, value, otherwise)

    def _loop(self, node: ast.For | ast.While) -> None:
        match node:
            case ast.While(ast.Constant(False | 0)):
                return
        before = dict(self.values)
        carried = {n: self.step("carried", before[n]) for n in _changed(node) if n in before}
        self.values |= carried
        if isinstance(node, ast.For):
            head = self.step(ast.For, self.value(node.iter))
            self.bind(node.target, head)
        else:
            head = self.step(ast.While, self.value(node.test))
        self._run_under(head, node.body)
        self.line = node.lineno
        for name, start in carried.items():
            if (end := self.values[name]) is start:
                self.values[name] = before[name]
            else:
                start.needs.append(end)
                self.values[name] = self.step("repeated", head, end)
        self.run(node.orelse)

    def _run_under(self, condition: Step, statements: Sequence[ast.stmt]) -> None:
        first = len(self.results)
        self.run(statements)
        if inside := self.results[first:]:
            self.results[first:] = [Step("under", (condition, r), r.line) for r in inside]

    def _other(self, node: ast.AST) -> None:
        """`try`, `with`, `match`, `raise` and the like."""
        children = list(ast.iter_child_nodes(node))
        inputs = [self.value(child) for child in children if isinstance(child, ast.expr)]
        self.results.append(self.step(type(node), *inputs))
        for child in children:
            if isinstance(child, ast.stmt):
                self.run([child])
            elif isinstance(child, ast.withitem) and child.optional_vars:
                self.bind(child.optional_vars, self.value(child.context_expr))
            elif not isinstance(child, ast.expr):
                self._other(child)


def _within(node: ast.AST) -> Iterator[ast.AST]:
    """The statements inside a statement. `ast.walk` would visit every expression too."""
    for block in ("body", "orelse", "handlers", "finalbody", "cases"):
        for inner in getattr(node, block, ()):
            yield inner
            yield from _within(inner)


def _changed(loop: ast.stmt) -> Iterator[str]:
    pending: list[ast.expr] = []
    for node in _within(loop):
        match node:
            case ast.Assign():
                pending += node.targets
            case ast.AugAssign(target) | ast.AnnAssign(target):
                pending.append(target)
            case ast.Expr(ast.Call(ast.Attribute(owner))):
                pending.append(owner)
    while pending:
        match pending.pop():
            case ast.Name(name):
                yield name
            case ast.Subscript(owner):
                pending.append(owner)
            case ast.Tuple(items):
                pending += items
