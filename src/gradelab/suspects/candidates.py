"""The single edits of a definition, the likeliest kinds first."""

import ast
from collections.abc import Collection, Iterator, Sequence

from gradelab.suspects import expression_edits, statement_edits
from gradelab.suspects.edits import Edit, Place, changed, filled, name, places, templates

_SIZES = templates("len(_)")
_IDENTITY = templates("__np__.eye(_.shape[-1])")


class Candidates:
    def __init__(self, definition: ast.stmt, functions: Sequence[str], modules: Collection[str]):
        """`functions` are the others that the student has at hand."""
        self._functions, self._modules = functions, modules
        self._places = list(places(definition))
        nodes = list(ast.walk(definition))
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
            elif self._is_open(place):
                is_called = place.field == "func"
                names = self._functions if is_called else self._names_at(node.lineno)
                is_own = getattr(node, "id", "") in self._functions
                others = expression_edits.slips(node, names if is_own or not is_called else ())
                yield from _replacing(place, others)
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                names = self._names_at(node.lineno)
                yield from _replacing(place, (changed(node, id=n) for n in names if n != node.id))

    def reshapings(self) -> Iterator[Edit]:
        for place in filter(self._is_a_value, self._places):
            yield from _replacing(place, expression_edits.reshapings(place.get()))

    def missing_steps(self) -> Iterator[Edit]:
        for place in self._places:
            if isinstance(place.get(), ast.stmt):
                yield from statement_edits.omissions(place, list(self._first_bound))

    def omissions(self) -> Iterator[Edit]:
        for place in self._places:
            node = place.get()
            if self._is_a_value(place):
                names = self._names_at(node.lineno)
                terms = [*map(name, names), *self._derived_terms()]
                yield from _replacing(
                    place, expression_edits.omissions(node, terms, self._functions)
                )
                if isinstance(node, ast.Call):
                    longer = (changed(node, args=[*node.args, name(other)]) for other in names)
                    yield from _replacing(place, longer)

    def _derived_terms(self) -> list[ast.expr]:
        first = [name(parameter) for parameter in self._parameters[:1]]
        return [filled(template, each) for template in (*_SIZES, *_IDENTITY) for each in first]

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
