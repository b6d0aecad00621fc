"""Seeded assignments of assert cells, and what students do to them."""

import copy
import random
from dataclasses import dataclass, field
from textwrap import indent

from nbformat.v4 import new_code_cell, new_markdown_cell

from tests.helpers.small_course import answer, asserts, read_only

FAILING = ("print(typo)", "1 / 0", "import absent", "%no_such_magic", "assert False", "input()")
HARMLESS = ("%time 1", "%autosave 9", "%who", "print(1)", "41 + 1", "len?", "%env A=1", "# note")
STUBBED = "### BEGIN SOLUTION\npass\n### END SOLUTION"
WRAPPERS = ("%%time", "%%capture", "%%timeit -n1 -r1", "%%writefile scratch.py")


@dataclass(frozen=True)
class Question:
    id: str
    name: str
    form: str
    """The answer's text, with a place for its value."""
    right: int

    def answered(self, value):
        return self.form.format(name=self.name, value=value)


def assignment(seed):
    """Its questions and cells. Names recur, as they do in real assignments."""
    chance = random.Random(seed)
    questions, cells = [], [read_only("setup", "import math\nbase = 10"), new_code_cell("step = 1")]
    for number in range(4):
        is_function = chance.random() < 0.5
        form, read = (
            ("def {name}():\n    return {value}", "()") if is_function else ("{name} = {value}", "")
        )
        question = Question(
            f"q{number}", chance.choice("fg" if is_function else "xy"), form, 100 + number
        )
        questions.append(question)
        claim = f"{question.name}{read} == {question.right}"
        source = answer(question.id, question.answered(question.right))
        if is_function and chance.random() < 0.7:
            source.source = f"def {question.name}():\n{indent(STUBBED, '    ')}"
        cells += [new_markdown_cell(f"Question {number}: make {claim}."), source]
        if chance.random() < 0.3:
            gate = f"assert {claim}\nok{number} = True"
            cells.append(chance.choice([read_only(f"gate{number}", gate), new_code_cell(gate)]))
            claim = f"ok{number}"
        test = chance.choice(
            [
                f"assert {claim}",
                f"assert base == 10 * step and math.pi\nassert {claim}",
                f"%%time\nassert {claim}",
                f"2.0 if {claim} else 0.0",
                f"assert base\n### BEGIN HIDDEN TESTS\nassert {claim}\n### END HIDDEN TESTS",
                f"import sys\nif not ({claim}):\n    print('no', file=sys.stderr)",
                f"assert {claim}\ndel {question.name}",
            ]
        )
        cells.append(asserts(f"test_{question.id}", test, 2))
    return questions, cells


@dataclass
class Student:
    """Each of its habits changes the notebook, and says which repair it may call for."""

    chance: random.Random
    questions: list[Question]
    notebook: object
    repairs: set[str] = field(default_factory=set)
    solved: set[str] = field(default_factory=set)
    """The questions whose right value stands anywhere in the notebook."""

    def work(self):
        for question in self.questions:
            if self.chance.random() < 0.9:
                self.notebook.change(question.id, source=self._answer(question, 0.8))
        habits = [self.add, self.add, self.extend, self.extend, self.copy, self.move, self.delete]
        habits += [self.edit_read_only, self.wrap, self.retype, self.skip]
        for _ in range(self.chance.randrange(8)):
            self.chance.choice(habits)(self.chance.randrange(len(self.notebook.cells)))
        return self

    def _answer(self, question, share_right):
        if self.chance.random() >= share_right:
            return question.answered(self.chance.randrange(3))
        self.solved.add(question.id)
        return question.answered(question.right)

    def _code(self):
        lines = []
        for _ in range(self.chance.randint(1, 3)):
            question = self.chance.choice(self.questions)
            match self.chance.randrange(10):
                case 0 | 1 | 2:
                    lines.append(self._answer(question, 0.4))
                case 3 | 4:
                    lines.append(self.chance.choice(FAILING))
                case 5:
                    rare = ["%reset -f", f"del {question.name}", "base = 3", "step = 2", "x ="]
                    lines.append(self.chance.choice([*rare, "raise NotImplementedError()"]))
                case _:
                    lines.append(self.chance.choice(HARMLESS))
        return "\n".join(lines)

    def _is_read_only(self, index):
        marks = self.notebook.cells[index]["metadata"].get("nbgrader", {})
        return marks.get("locked") or marks.get("grade")

    def _write(self, index, change):
        cell = self.notebook.cells[index]
        cell["source"] = change("".join(cell["source"]))

    def add(self, index):
        self.notebook.cells.insert(index, new_code_cell(self._code()))

    def extend(self, index):
        if not self._is_read_only(index):
            code, above = self._code(), self.chance.random() < 0.5
            self._write(index, lambda text: f"{code}\n{text}" if above else f"{text}\n{code}")

    def edit_read_only(self, index):
        if self._is_read_only(index):
            self.repairs.add("read-only")
            self._write(index, lambda text: self.chance.choice([f"{text}\n", ""]) + self._code())

    def wrap(self, index):
        if not self._is_read_only(index):
            self._write(index, lambda text: f"{self.chance.choice(WRAPPERS)}\n{text}")

    def copy(self, index):
        self.repairs.add("copied")
        cells = self.notebook.cells
        place = self.chance.randrange(len(cells) + 1)
        cells.insert(place, copy.deepcopy(cells[index]) | {"id": new_code_cell().id})
        if self.chance.random() < 0.7:
            self._write(place, lambda text: self._code())

    def move(self, index):
        self.repairs.add("moved")
        cells = self.notebook.cells
        cells.insert(self.chance.randrange(len(cells)), cells.pop(index))

    def delete(self, index):
        self.repairs.add("deleted")
        del self.notebook.cells[index]

    def retype(self, index):
        self.repairs.add("retyped")
        cell = self.notebook.cells[index]
        self.notebook.cells[index] = {key: cell[key] for key in ("id", "metadata", "source")} | {
            "cell_type": "markdown"
        }

    def skip(self, index):
        self.repairs.add("tagged")
        if not self._is_read_only(index):
            self.notebook.cells[index]["metadata"]["tags"] = ["skip-execution"]
