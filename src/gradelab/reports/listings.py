"""The student's code as a feedback page lists it, and where in it the suspect lines stand."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from gradelab.model.insight import Insight, Suspect
from gradelab.notebooks.cells import Cell, Template
from gradelab.notebooks.code import defined_names, statement_texts
from gradelab.notebooks.modules import part_of


class Listings:
    def __init__(
        self,
        template: Template,
        cells: Sequence[Cell],
        modules: Mapping[str, str],
        insights: Mapping[str, Insight],
    ) -> None:
        """`cells` and `modules` are the student's own."""
        self._cells = [cell.source for cell in cells if cell.kind == "code"]
        self._modules = {
            c.exercise: modules[c.module] for c in template.cells if c.module in modules
        }
        self.module_parts = {
            exercise: part_of(text, exercise, template.exercises)
            for exercise, text in self._modules.items()
        }
        """By exercise."""
        self._marks: dict[str, dict[int, int]] = defaultdict(dict)
        self.insights = {
            name: replace(insights[name], suspects=self._marked(name, insights[name].suspects))
            for name in template.exercises
            if name in insights
        }
        """With only those suspects that stand in this student's code, word for word."""

    def marks_in(self, listing: str) -> dict[int, int]:
        """For each suspect line of the listing, its number in the cell or the module."""
        return self._marks[listing]

    def _marked(self, exercise: str, suspects: list[Suspect]) -> list[Suspect]:
        if exercise in self._modules:
            texts = [self._modules[exercise]]
        else:
            texts = [cell for cell in self._cells if suspects and exercise in defined_names(cell)]
        for text in reversed(texts):
            lines = dict(enumerate(text.split("\n"), start=1))
            if all(lines.get(each.line) == each.text for each in suspects):
                listing = self.module_parts.get(exercise, text)
                for each in suspects:
                    self._marks[listing][_place(each.line, text, listing)] = each.line
                return suspects
        return []


def _place(line: int, text: str, listing: str) -> int:
    """Where a line of the text stands in a listing of some of its statements. 0 for nowhere."""
    if listing == text:
        return line
    for node, own in statement_texts(text):
        last = node.end_lineno or node.lineno
        if node.lineno <= line <= last and (start := f"\n{listing}".rfind(f"\n{own}")) >= 0:
            return listing.count("\n", 0, start + len(own)) + 1 - (last - line)
    return 0
