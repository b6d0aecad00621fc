"""The edits of a definition, the likeliest kinds first."""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property

from gradelab.suspects import expression_edits, omissions, statement_edits
from gradelab.suspects.edits import Edit, Place, changed, filled, name, places, templates

_SIZES = templates("len(_)")
_IDENTITY = templates("__np__.eye(_.shape[-1])")

_VARIABLE = re.compile(r"Name\(id='(\w+)'")
_MOST_REPEATS = 6
_YES_OR_NO = (ast.Constant, ast.Compare, ast.BoolOp)
_Kind = Callable[[ast.expr, list[str]], Iterator[ast.expr]]


class Candidates:
    def __init__(
        self,
        definition: ast.stmt,
        functions: Sequence[str],
        modules: Collection[str],
        *,
        on_arrays: bool,
    ) -> None:
        """`functions` are the others that the student has at hand."""
        self._functions, self._modules, self._on_arrays = functions, modules, on_arrays
        self._places = list(places(definition))
        nodes = list(ast.walk(definition))
        self._own_functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
        self._parameters = [node.arg for node in nodes if isinstance(node, ast.arg)]
        self._first_bound = dict.fromkeys(self._parameters, 0)
        stored = (n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
        for node in sorted(stored, key=lambda node: node.lineno):
            self._first_bound.setdefault(node.id, node.lineno)

    def slips(self) -> Iterator[Edit]:
        for place in self._places:
            node = place.get()
            if isinstance(node, ast.stmt):
                yield from statement_edits.slips(place)
                yield from self._with_working_copies(node)
            elif self._is_open(place):
                is_called = place.field == "func"
                names = self._functions if is_called else self._names_at(node.lineno)
                is_own = getattr(node, "id", "") in self._functions
                others = expression_edits.slips(node, names if is_own or not is_called else ())
                yield from _replacing(place, others)
                yield from _replacing(place, expression_edits.other_sizes(node, self._parameters))
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                names = self._names_at(node.lineno)
                yield from _replacing(place, (changed(node, id=n) for n in names if n != node.id))

    def reshapings(self) -> Iterator[Edit]:
        return self._each(lambda node, _: omissions.reshapings(node, on_arrays=self._on_arrays))

    def missing_ends(self) -> Iterator[Edit]:
        for function in self._own_functions:
            yield from statement_edits.endings(function, list(self._first_bound))

    def missing_steps(self) -> Iterator[Edit]:
        for place in self._places:
            if isinstance(place.get(), ast.stmt):
                yield from statement_edits.omissions(place, list(self._first_bound))

    def missing_conditions(self) -> Iterator[Edit]:
        for place in self._places:
            node, is_returned = place.get(), isinstance(place.parent, ast.Return)
            if place.field == "test" or (is_returned and isinstance(node, _YES_OR_NO)):
                yield from _replacing(
                    place, omissions.conditions(node, self._names_at(node.lineno))
                )

    def missing_functions(self) -> Iterator[Edit]:
        return self._each(self._with_a_step)

    def missing_terms(self) -> Iterator[Edit]:
        return self._each(self._with_a_term)

    def repeated_slips(self) -> Iterator[Edit]:
        return self._repeated(expression_edits.slips)

    def repeated_omissions(self) -> Iterator[Edit]:
        yield from self._repeated(self._with_a_step)
        yield from self._repeated(self._with_a_term)

    def _repeated(self, kind: _Kind) -> Iterator[Edit]:
        """One slip made several times: in like comparisons, like expressions, or uses of a name."""
        alike: dict[str, list[Place]] = defaultdict(list)
        for place in filter(self._is_a_value, self._places):
            if isinstance(node := place.get(), ast.Compare):
                alike[ast.dump(node.ops[0])].append(place)
            elif isinstance(node, ast.Name):
                alike[node.id].append(place)
            else:
                alike[_VARIABLE.sub(self._unnamed, ast.dump(node))].append(place)
        for group in (group for group in alike.values() if 1 < len(group) <= _MOST_REPEATS):
            nodes = [place.get() for place in group]
            line = min(node.lineno for node in nodes)
            for others in zip(*(kind(node, self._names_at(line)) for node in nodes), strict=False):
                yield Edit(line, tuple(zip(group, others, strict=True)))

    def _unnamed(self, variable: re.Match[str]) -> str:
        return "_" if variable[1] in self._first_bound else variable[0]

    def _each(self, kind: _Kind) -> Iterator[Edit]:
        for place in filter(self._is_a_value, self._places):
            node = place.get()
            yield from _replacing(place, kind(node, self._names_at(node.lineno)))

    def _with_a_step(self, node: ast.expr, _: list[str]) -> Iterator[ast.expr]:
        return omissions.steps(node, self._functions, on_arrays=self._on_arrays)

    def _with_a_term(self, node: ast.expr, names: list[str]) -> Iterator[ast.expr]:
        yield from omissions.terms(node, [*map(name, names), *self._derived_terms()])
        if isinstance(node, ast.Call):
            yield from (changed(node, args=[*node.args, name(other)]) for other in names)
            for other in self._parameters:
                yield changed(node, keywords=[*node.keywords, ast.keyword(other, name(other))])

    def _with_working_copies(self, statement: ast.stmt) -> Iterator[Edit]:
        """Several arguments as they came, where the copies that the function updates were meant."""
        copies = {n: copy for n, (copy, line) in self._copies.items() if line < statement.lineno}
        stale = [p for p in places(statement) if getattr(p.get(), "id", "") in copies]
        if len(stale) > 1 and not hasattr(statement, "body"):
            yield Edit(statement.lineno, tuple((p, name(copies[p.get().id])) for p in stale))

    @cached_property
    def _copies(self) -> dict[str, tuple[str, int]]:
        """For a parameter, the first variable that is made from it alone, and its line."""
        copies: dict[str, tuple[str, int]] = {}
        for place in self._places:
            match place.get():
                case ast.Assign([ast.Name(target)], value) as statement:
                    read = {getattr(node, "id", "") for node in ast.walk(value)}
                    if len(sources := read.intersection(self._parameters)) == 1:
                        copies.setdefault(sources.pop(), (target, statement.lineno))
        return copies

    def _derived_terms(self) -> list[ast.expr]:
        first = [name(parameter) for parameter in self._parameters[:1]]
        derived = [*_SIZES, *_IDENTITY] if self._on_arrays else _SIZES
        return [filled(template, each) for template in derived for each in first]

    def _names_at(self, line: int) -> list[str]:
        return [each for each, bound in self._first_bound.items() if bound <= line]

    def _is_open(self, place: Place) -> bool:
        node = place.get()
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        is_module = getattr(node, "id", "") in self._modules
        return isinstance(node, ast.expr) and is_read and not is_module

    def _is_a_value(self, place: Place) -> bool:
        node = place.get()
        is_part = isinstance(node, ast.Slice | ast.Starred | ast.Tuple | ast.Lambda)
        is_library = getattr(getattr(node, "value", None), "id", "") in self._modules
        return self._is_open(place) and place.field != "func" and not is_part and not is_library


def _replacing(place: Place, others: Iterator[ast.expr]) -> Iterator[Edit]:
    line = place.get().lineno
    return (Edit(line, ((place, other),)) for other in others)
