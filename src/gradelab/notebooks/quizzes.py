"""A quiz question: how it is declared, the cell that students get, and the checks behind it."""

import ast
import math
import sys
import textwrap
from dataclasses import dataclass, field
from typing import Any

from gradelab.errors import GradelabError

_FORMS = ("one_choice", "several_choices", "number")


@dataclass(frozen=True)
class Quiz:
    form: str
    question: str
    answer: Any
    choices: dict[str, str] = field(default_factory=dict)
    hints: dict[Any, str] = field(default_factory=dict)
    """By the wrong choice or number that they answer."""
    within: float = 0.0

    def __post_init__(self) -> None:
        if problem := self._problem():
            raise ValueError(problem)

    def _problem(self) -> str:
        if self.form == "number":
            numbers = [self.answer, self.within, *self.hints]
            return "" if all(map(is_number, numbers)) else "its answer and hints must be numbers"
        if not isinstance(self.choices, dict) or len(labels(list(self.choices)) or ()) < 2:
            return 'it needs two choices or more, such as {"a": "Yes", "b": "No"}'
        chosen = labels(self.answer)
        if chosen is None or not chosen <= (labels(list(self.choices)) or set()):
            return f"its answer must be among its choices, {', '.join(self.choices)}"
        if self.form == "one_choice" and len(chosen) != 1:
            return "it has several answers, so declare it with several_choices"
        return "" if set(self.hints) <= set(self.choices) else "a hint is for no choice"

    def cell(self, name: str) -> str:
        """With the answer between solution markers."""
        # The example is the same whatever the answer, and is itself none.
        how = {
            "one_choice": "Put the label of one choice in quotes, in place of the dots.",
            "several_choices": 'List the labels of all the right choices, as in ["x", "y"].',
            "number": "Put a number in place of the dots.",
        }[self.form]
        lines = textwrap.wrap(self.question, 96)
        for label, text in self.choices.items():
            lead = f"  {label}) "
            lines += textwrap.wrap(text, 96, initial_indent=lead, subsequent_indent=" " * len(lead))
        comment = "".join(f"# {line}\n" for line in [*lines, how])
        return f"{comment}### BEGIN SOLUTION\n{name} = {self.answer!r}\n### END SOLUTION"

    def public_check(self, name: str) -> str:
        arguments = f"student(), {self.form!r}, {list(self.choices)}"
        body = (
            f"from gradelab.checks.quiz import assert_answered\n\n    assert_answered({arguments})"
        )
        check = _check(name, "is_answered", "An answer is recorded.", "student", body)
        return f"\n\n@pytest.mark.rules(all_or_nothing=True)\n{check}"

    def hidden_check(self, name: str) -> str:
        body = "from gradelab.checks.quiz import labels\n\n    matches_reference(up_to=labels)"
        if self.form == "number":
            body = f"matches_reference(rtol=1e-9, atol={self.within!r})"
        check = _check(name, "is_right", "The answer is the right one.", "matches_reference", body)
        return f"\n\n{check}"

    def hints_for(self, given: Any) -> list[str]:
        if self.form == "number":
            near = (n for n in self.hints if is_number(given) and self._is_near(given, n))
            return [self.hints[number] for number in near]
        chosen, right = labels(given) or set(), labels(self.answer) or set()
        wrong = chosen ^ right if self.form == "several_choices" else chosen - right
        return [hint for label, hint in self.hints.items() if label.strip().lower() in wrong]

    def _is_near(self, given: float, number: float) -> bool:
        return math.isclose(given, number, abs_tol=self.within)


def _check(name: str, what: str, description: str, fixture: str, body: str) -> str:
    return (
        f'@pytest.mark.exercise("{name}")\n'
        f'def test_{name}_{what}({fixture}):\n    """{description}"""\n    {body}\n'
    )


def is_number(value: Any) -> bool:
    """One that a float can hold: not NaN, infinity or a huge integer."""
    return type(value) in (int, float) and abs(value) <= sys.float_info.max


def labels(answer: Any) -> set[str] | None:
    """The choices that an answer names, however it is typed: "B", "a, c" or ["c", "a"]."""
    if _can_be_a_label(answer):
        answer = str(answer).replace(",", " ").split()
    if not isinstance(answer, list | tuple | set | frozenset):
        return None
    is_plain = all(map(_can_be_a_label, answer))
    return {str(label).strip(" ().").lower() for label in answer} if is_plain else None


def _can_be_a_label(value: Any) -> bool:
    """`str` refuses a huge integer."""
    return isinstance(value, str) or (isinstance(value, int) and is_number(int(value)))


def is_quiz(definition: ast.stmt) -> bool:
    call = getattr(definition, "value", None)
    is_declared = isinstance(definition, ast.Assign | ast.AnnAssign) and isinstance(call, ast.Call)
    return is_declared and _form(getattr(call, "func", None)) in _FORMS


def _form(function: ast.expr | None) -> str:
    """Only as `quiz.number(...)`, since another function may well be called `number`."""
    match function:
        case ast.Attribute(ast.Name("quiz"), form):
            return form
    return ""


def read_quiz(name: str, definition: ast.stmt) -> Quiz:
    """From its text: the references are not run to make the students' notebook."""
    call: Any = getattr(definition, "value", None)
    try:
        given = dict(zip(("question", "choices"), call.args, strict=False))
        given |= {keyword.arg: keyword.value for keyword in call.keywords}
        fields = {key: ast.literal_eval(node) for key, node in given.items()}
    except ValueError as error:
        raise GradelabError(
            f"The quiz {name} must be written out, with no names or sums."
        ) from error
    try:
        return Quiz(_form(call.func), **fields)
    except (ValueError, TypeError, AttributeError) as error:
        cause = str(error).removeprefix("Quiz.__init__() ")
        raise GradelabError(f"The quiz {name} cannot be asked: {cause}.") from error
