"""TeX macros, which last from one formula to the next.

They are written out here, within a bound, because the converter recurses on the machine's stack:
a student's macro could make a formula deep enough to end the process.
"""

import re

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|#\d|.", re.DOTALL)
_MOST_TOKENS, _MOST_EXPANSIONS = 2000, 500
_DEFINERS = {r"\newcommand", r"\renewcommand", r"\providecommand", r"\def", r"\DeclareMathOperator"}
DEFINITION = re.compile(r"\\(?:[a-z]*(?:def|let|command|environment)|Declare\w+)(?![A-Za-z])")


class TooComplex(Exception):
    """The formula is shown as it was typed."""


class Macros:
    def __init__(self) -> None:
        self._known: dict[str, tuple[int, list[str]]] = {}
        """The number of arguments and the body, by name."""

    def expand(self, latex: str) -> str:
        rest, done, expansions = _TOKEN.findall(latex)[::-1], list[str](), 0
        while rest:
            if len(rest) + len(done) > _MOST_TOKENS or expansions > _MOST_EXPANSIONS:
                raise TooComplex
            token = rest.pop()
            if token in _DEFINERS:
                self._define(token, rest)
            elif token in self._known:
                count, body = self._known[token]
                arguments = {f"#{n + 1}": _argument(rest) for n in range(count)}
                written = [part for word in body for part in arguments.get(word, [word])]
                rest += [" ", *reversed(written)]
                expansions += 1
            else:
                # A letter that an expansion put after a command is no part of its name.
                joins = done and token.isalpha() and done[-1][1:].isalpha()
                done += [" ", token] if joins else [token]
        return "".join(done)

    def _define(self, definer: str, rest: list[str]) -> None:
        star = rest.pop() if rest[-1:] == ["*"] else ""
        name, parameters = "".join(_argument(rest)).strip(), ""
        while rest and rest[-1] != "{":
            parameters += rest.pop()
        body = _argument(rest)
        if definer == r"\DeclareMathOperator":
            body = [r"\operatorname", *star, "{", *body, "}"]
        self._known[name] = max(map(int, re.findall(r"[\[#]([0-9])", parameters)), default=0), body


def refuse_definitions(latex: str) -> None:
    """The converter would expand any that is left, without a bound."""
    if set(DEFINITION.findall(latex)) - {r"\bullet"}:
        raise TooComplex


def _argument(rest: list[str]) -> list[str]:
    """Takes one token, or one group without its braces, from the end of the reversed tokens."""
    while rest and rest[-1].isspace():
        rest.pop()
    taken, depth = [], 0
    while rest:
        taken.append(rest.pop())
        depth += {"{": 1, "}": -1}.get(taken[-1], 0)
        if depth <= 0:
            return taken[1:-1] if taken[0] == "{" else taken
    raise TooComplex
