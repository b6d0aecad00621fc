"""Expressions as steps that take other steps' values, with no names and no order of operands."""

import ast
from collections.abc import Sequence

_MIRRORED: dict[type, type] = {ast.Gt: ast.Lt, ast.GtE: ast.LtE}
_COMMUTING = (ast.Add, ast.Mult, ast.BitAnd, ast.BitOr, ast.And, ast.Or, ast.Eq, ast.NotEq)
_NUMPY = ("np", "numpy")
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp)


class Step:
    __slots__ = ("inputs", "label", "line", "needs", "shapes", "spelling")

    def __init__(self, label: object, inputs: Sequence["Step"], line: int) -> None:
        self.label, self.inputs, self.line = label, inputs, line
        self.needs = list(inputs)
        """All that is of use if this step is."""
        self.spelling = ""
        """Which of several ways to write it was taken, such as `x.sum()` for `np.sum(x)`."""
        own = hash(label)
        self.shapes: tuple[int, ...] = (own, own, own, own)
        """Digests of the step alone, and with its inputs to a depth of one, two and three."""
        if inputs:
            depths = zip(*[each.shapes for each in inputs], strict=True)
            if label in _COMMUTING:
                depths = map(tuple, map(sorted, depths))  # type: ignore[assignment]
            one, two, three, _ = depths
            self.shapes = (own, hash((own, one)), hash((own, two)), hash((own, three)))

    def spelt(self, spelling: str) -> "Step":
        self.spelling = spelling
        return self


class Scope:
    """A name stands for the step that made its value, so a temporary variable leaves no trace."""

    def __init__(self) -> None:
        self.values: dict[str, Step] = {}
        self.line = 0

    def step(self, label: object, *inputs: Step) -> Step:
        return Step(label, inputs, self.line)

    def value(self, node: ast.AST | None) -> Step:
        match node:
            case ast.Name():
                return self.values.get(node.id) or self.step(node.id)
            case ast.BinOp():
                return self.operation(node.op, self.value(node.left), self.value(node.right))
            case ast.Constant():
                return self.step(("constant", node.value))
            case ast.Attribute():
                return self.step(node.attr, self.value(node.value))
            case ast.Call():
                return self._call(node)
            case ast.Subscript(ast.Attribute(array, "shape"), ast.Constant(0)):
                return self.step(("call", "len"), self.value(array)).spelt("shape")
            case ast.Subscript():
                return self.step(ast.Subscript, self.value(node.value), self.value(node.slice))
            case ast.Compare(left, [operator], [right]):
                sides, kind = [self.value(left), self.value(right)], type(operator)
                if kind in _MIRRORED:
                    return self.step(_MIRRORED[kind], *reversed(sides))
                return self.step(kind, *sides)
            case ast.UnaryOp():
                return self.step(type(node.op), self.value(node.operand))
            case ast.BoolOp():
                return self.step(type(node.op), *map(self.value, node.values))
            case ast.IfExp():
                return self.choice(*map(self.value, (node.test, node.body, node.orelse)))
            case ast.Slice():
                return self.step(ast.Slice, *map(self.value, (node.lower, node.upper, node.step)))
            case (
                ast.Lambda() | ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp()
            ):
                return self._enclosed(node)
            case ast.NamedExpr():
                self.values[node.target.id] = self.value(node.value)
                return self.values[node.target.id]
            case None:
                return self.step(("constant", None))
        parts = [n for n in ast.iter_child_nodes(node) if not isinstance(n, ast.expr_context)]
        return self.step(type(node), *map(self.value, parts))

    def operation(self, operator: ast.operator, left: Step, right: Step) -> Step:
        kind = type(operator)
        if kind not in _COMMUTING:
            return self.step(kind, left, right)
        terms = [t for side in (left, right) for t in _terms(side, kind)]
        step = self.step(kind, *terms)
        step.needs += [left, right]
        return step

    def choice(self, test: Step, then: Step, otherwise: Step) -> Step:
        if test.label is ast.Not:
            return self.step(ast.If, test.inputs[0], otherwise, then)
        return self.step(ast.If, test, then, otherwise)

    def bind(self, target: ast.expr, value: Step) -> None:
        if isinstance(target, ast.Name):
            self.values[target.id] = value
        elif isinstance(target, ast.Tuple | ast.List):
            is_written_out = value.label is ast.Tuple and len(value.inputs) == len(target.elts)
            for place, each in enumerate(target.elts):
                item = value.inputs[place] if is_written_out else self.step(("item", place), value)
                self.bind(each, item)

    def bind_parameters(self, arguments: ast.arguments) -> None:
        named = [*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs]
        for place, each in enumerate([*named, arguments.vararg, arguments.kwarg]):
            if each:
                self.values[each.arg] = Step(("parameter", place), (), 0)

    def _call(self, node: ast.Call) -> Step:
        inputs = [self.value(argument) for argument in node.args]
        for keyword in sorted(node.keywords, key=lambda keyword: keyword.arg or ""):
            inputs.append(self.step(keyword.arg, self.value(keyword.value)))
        if isinstance(node.func, ast.Attribute):
            owner, name = self.value(node.func.value), node.func.attr
            label = ast.MatMult if name in ("dot", "matmul") else ("call", name)
            if owner.label in _NUMPY:
                return self.step(label, *inputs).spelt(f"np.{name}")
            return self.step(label, owner, *inputs).spelt(name)
        called = self.value(node.func)
        if called.label == "range" and len(inputs) == 2 and inputs[0].label == ("constant", 0):
            del inputs[0]
        return self.step(("call", called.label), *called.inputs, *inputs)

    def _enclosed(self, node: ast.expr) -> Step:
        outer, inputs = dict(self.values), list[Step]()
        if isinstance(node, ast.Lambda):
            self.bind_parameters(node.args)
        elif isinstance(node, _COMPREHENSIONS):
            for loop in node.generators:
                self.bind(loop.target, self.step(ast.For, self.value(loop.iter)))
                inputs += map(self.value, loop.ifs)
        inputs += [self.value(n) for n in ast.iter_child_nodes(node) if isinstance(n, ast.expr)]
        self.values = outer
        return self.step(type(node), *inputs)


def _terms(side: Step, kind: type) -> Sequence[Step]:
    """`a + b + c` is one sum, however it is bracketed. `x += x` must not double it for ever."""
    return side.inputs if side.label is kind and len(side.inputs) < 8 else (side,)
