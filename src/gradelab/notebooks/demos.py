"""Demo cells do not run for a score. Find the statements in them that answers cannot do without."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from gradelab.notebooks.code import DEFINITIONS, given_lines, is_short, statement_texts
from gradelab.notebooks.names import Reads, binds, modifies, reads, replaces

# Each pass follows a function to a name that is bound further down.
_MOST_PASSES = 20


@dataclass(frozen=True)
class CodeCell:
    source: str
    given: str = ""
    """For a demo cell, the text that the instructor released."""
    is_demo: bool = False
    tested: tuple[str, ...] | None = None
    """For a test cell, the names that it examines besides those in its text."""


@dataclass(frozen=True, eq=False)
class _Statement:
    cell: CodeCell
    node: ast.stmt
    text: str
    is_given: bool

    @cached_property
    def reads(self) -> Reads:
        return reads(self.node, self.text)

    @cached_property
    def binds(self) -> set[str]:
        return binds(self.node, self.text)

    @cached_property
    def replaces(self) -> set[str]:
        return replaces(self.node)

    @cached_property
    def modifies(self) -> set[str]:
        return modifies(self.node)


@lru_cache(maxsize=1)  # A notebook as repaired and as written mostly have the same code.
def needed_from_demos(cells: tuple[CodeCell, ...]) -> list[list[str]]:
    """For each cell, the statements to keep of it if it is a demo.

    The student's definitions stay, and whatever else of theirs a test can depend on. Of the
    instructor's statements, those stay that bind a needed name which nothing else does; but data
    that only a function's body reads is a leftover global, and stays undefined.
    """
    analysed = [(_recurring if is_short(c.source) else _statements)(c) for c in cells]
    found = [each for cell in analysed for each in cell]
    running = {name for each in found if not each.cell.is_demo for name in each.binds}
    imports = (each for each in found if isinstance(each.node, ast.Import))
    modules = {name for each in imports for name in each.binds}
    always = {name for cell in cells for name in cell.tested or ()}
    kept: list[_Statement] = []
    for _ in range(_MOST_PASSES):
        kept = list(_walk_back(found, always, running, modules))
        more = {name for each in kept for name in each.reads.when_called} - always
        if not more:
            break
        always |= more
    chosen = {each for each in kept if each.cell.is_demo}
    return [[each.text for each in cell if each in chosen] for cell in analysed]


def _statements(cell: CodeCell) -> list[_Statement]:
    given = given_lines(cell.source, cell.given) if cell.is_demo else set()
    texts = statement_texts(cell.source)
    return [_Statement(cell, node, text, node.lineno in given) for node, text in texts]


_recurring = lru_cache(maxsize=128)(_statements)


def _walk_back(
    found: list[_Statement], always: set[str], running: set[str], modules: set[str]
) -> Iterator[_Statement]:
    """The statements that matter, last first. `always` may be read at any time."""
    awaited: set[str] = set()
    awaited_in_demos: set[str] = set()
    for each in reversed(found):
        is_definition = isinstance(each.node, DEFINITIONS)
        # `plt.plot(...)` changes nothing that an answer can see.
        changes = each.binds | (each.modifies - modules)
        if each.is_given:
            own = changes - running
            matters = bool(
                changes & awaited_in_demos or own & awaited or (is_definition and own & always)
            )
        else:
            matters = each.cell.tested is not None or bool(changes & awaited or changes & always)
        if matters:
            awaited -= each.replaces
            awaited_in_demos -= each.replaces
            awaited |= each.reads.at_once
            if each.cell.is_demo:
                awaited_in_demos |= each.reads.at_once
        if matters or (is_definition and each.cell.is_demo and not each.is_given):
            yield each
