"""Follow the values of one call, and clear the lines that led to one that right answers meet."""

import ast
import sys
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from gradelab.suspects.digests import digest
from gradelab.suspects.edits import is_inert, name

_MOST_EVENTS = 3000


@dataclass(frozen=True)
class _Site:
    line: int
    reads: frozenset[str]
    writes: tuple[str, ...]
    controls: tuple[int, ...]
    """The sites of the loops and branches around it."""
    computes: bool


@dataclass(eq=False)
class _Event:
    site: _Site
    sources: list["_Event"]
    is_right: bool = False
    is_telling: bool = False


@dataclass
class Flow:
    right: Collection[str]
    """The digests of the values that right answers meet."""
    sites: list[_Site] = field(default_factory=list)
    events: list[_Event] = field(default_factory=list)
    results: list[_Event] = field(default_factory=list)
    _headers: set[int] = field(default_factory=set)
    _latest: dict[Any, _Event] = field(default_factory=dict)

    def watch(self, tree: ast.Module) -> None:
        """Have the tree's functions call `__flow__` after each statement."""
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef):
                node.body = self._watched(node.body, ())
        ast.fix_missing_locations(tree)

    def __call__(self, number: int, *values: Any) -> Any:
        if len(self.events) < _MOST_EVENTS:
            site, frame = self.sites[number], id(sys._getframe(1))
            keys = [(frame, key) for key in (*site.reads, *site.controls)]
            sources = [self._latest[key] for key in keys if key in self._latest]
            # What a helper returned since the last statement flows into this one.
            event = _Event(site, sources + self.results)
            found = [each for value in values if (each := digest(value))]
            event.is_telling = bool(found)
            event.is_right = bool(found) and all(each in self.right for each in found)
            self.events.append(event)
            self._latest |= {(frame, key): event for key in (*site.writes, number)}
            self.results = [event] if site.writes == ("return",) else []
        return values[0] if values else None

    def cleared_lines(self) -> set[int]:
        """Those of which every run led to a right value."""
        cleared = self._cleared()
        doubted = {event.site.line for event in self.events if event not in cleared}
        # A wrong loop or branch can still lead to some right values, and so can a mixed-up pair.
        mixable = {site.line for site in self.sites if len(site.writes) > 1}
        return {event.site.line for event in self.events} - doubted - self._headers - mixable

    def doubted_lines(self) -> list[int]:
        """Those that led to the result and to no right value. The first to go astray leads."""
        cleared, reaching = self._cleared(), _ancestors(self.results or self.events[-1:])
        doubted = [e for e in self.events if e in reaching and e not in cleared]
        doubted.sort(key=lambda event: not (event.is_telling and event.site.computes))
        # `return total` passes on a fault that was made above it.
        plain = {s.line for s in self.sites if s.writes == ("return",) and not s.computes}
        return list(dict.fromkeys(e.site.line for e in doubted if e.site.line not in plain))

    def lines_feeding(self, line: int) -> list[int]:
        """Those that last set what this line reads, unless they set it right. The latest leads."""
        names = {each for site in self.sites if site.line == line for each in site.reads}
        latest = {each: e for e in self.events for each in e.site.writes if each in names}
        cleared = self._cleared()
        feeding = (e for e in reversed(self.events) if e in latest.values() and e.site.computes)
        doubted = (e for e in feeding if e not in cleared or e.site.line in self._headers)
        return [e.site.line for e in doubted if e.site.line != line]

    def _cleared(self) -> set[_Event]:
        return _ancestors([e for e in self.events if e.is_right and e not in self.results])

    def _watched(self, body: list[ast.stmt], controls: tuple[int, ...]) -> list[ast.stmt]:
        watched: list[ast.stmt] = []
        for statement in body:
            watched.append(statement)
            if isinstance(statement, ast.Return) and statement.value:
                site = self._site(statement.value, ["return"], controls)
                statement.value = _report(site, [statement.value])
            elif isinstance(statement, ast.For | ast.While | ast.If):
                self._watch_block(statement, controls)
            elif not is_inert(statement) and (written := _written(statement)):
                site = self._site(statement, written, controls)
                value = getattr(statement, "value", None)
                is_copy = isinstance(statement, ast.Assign) and not _computes(value)
                values = [] if is_copy else [name(each) for each in written]
                watched.append(ast.Expr(_report(site, values)))
        return watched

    def _watch_block(self, block: ast.For | ast.While | ast.If, controls: tuple[int, ...]) -> None:
        if isinstance(block, ast.For):
            site = self._site(block.iter, _written(block.target), controls)
        else:
            site = self._site(block.test, [], controls)
        self._headers.add(block.lineno)
        for part in ("body", "orelse"):
            if inner := getattr(block, part):
                inner = [ast.Expr(_report(site, [])), *self._watched(inner, (*controls, site))]
                setattr(block, part, inner)

    def _site(self, node: Any, writes: list[str], controls: tuple[int, ...]) -> int:
        plain = set(map(id, getattr(node, "targets", ())))
        names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
        reads = frozenset(each.id for each in names if id(each) not in plain)
        value = node.value if isinstance(node, ast.Assign) else node
        self.sites.append(_Site(node.lineno, reads, tuple(writes), controls, _computes(value)))
        return len(self.sites) - 1


def _report(site: int, values: list[Any]) -> ast.expr:
    return ast.Call(name("__flow__"), [ast.Constant(site), *values], [])


def _computes(value: Any) -> bool:
    """Passing a value on proves nothing, and is seldom the fault."""
    parts = value.elts if isinstance(value, ast.Tuple) else [value]
    return not all(isinstance(part, ast.Name | ast.Constant) for part in parts)


def _written(node: ast.AST) -> list[str]:
    """The local names that a statement binds, or whose objects it changes."""
    match node:
        case ast.Name(identifier):
            return [identifier]
        case ast.Assign(parts) | ast.Tuple(parts) | ast.List(parts):
            return [each for part in parts for each in _written(part)]
        case ast.AugAssign(part) | ast.AnnAssign(part) | ast.Subscript(part) | ast.Attribute(part):
            return _written(part)
        case ast.Expr(ast.Call(ast.Attribute(part))):
            return _written(part)
    return []


def _ancestors(events: list[_Event]) -> set[_Event]:
    found, pending = set(events), list(events)
    while pending:
        new = [source for source in pending.pop().sources if source not in found]
        found.update(new)
        pending += new
    return found
