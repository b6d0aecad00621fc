"""What is worth keeping of a student's code in a cell that is not theirs."""

from dataclasses import dataclass, field

from gradelab.notebooks.cells import TemplateCell
from gradelab.notebooks.code import (
    DEFINITIONS,
    defined_names,
    given_lines,
    statement_texts,
)
from gradelab.notebooks.names import binds, modifies


@dataclass
class Additions:
    """Statements to run before and after the instructor's text."""

    above: list[str] = field(default_factory=list)
    below: list[str] = field(default_factory=list)


def definitions(source: str) -> list[str]:
    return [text for node, text in statement_texts(source) if isinstance(node, DEFINITIONS)]


def additions(source: str, template_cell: TemplateCell) -> Additions:
    """The statements that bind a name which the instructor's text does not, or that modify it."""
    known = set(defined_names(template_cell.source))
    given = given_lines(source, template_cell.released)
    first_given = min(given, default=len(source))
    added = Additions()
    own: set[str] = set()
    for node, text in statement_texts(source):
        new = binds(node, text) - known
        if node.lineno not in given and (new or own & modifies(node)):
            own |= new
            is_above = node.lineno < first_given or isinstance(node, DEFINITIONS)
            (added.above if is_above else added.below).append(text)
    return added
