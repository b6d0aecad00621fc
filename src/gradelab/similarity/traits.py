"""What an answer can share with another, each thing as a digest."""

import builtins
import keyword
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum, auto
from itertools import pairwise

from gradelab.notebooks.code import statements
from gradelab.similarity.logic import Logic, logic_of

# Python's own tokenizer is several times slower, and stops at code that is broken.
_TOKEN = re.compile(
    r"""\#.*|\n|\\\n
    |[rbfuRBFU]{0,2}(?:"{3}[\s\S]*?"{3}|'{3}[\s\S]*?'{3}|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?)
    |\w+|\S""",
    re.VERBOSE,
)
WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")
"""Chinese and Japanese have no spaces, so each of their characters counts as a word."""
_KEYWORDS, _BUILTINS = frozenset(keyword.kwlist), frozenset(dir(builtins))
_STEM, _QUOTATION = 6, 4
_LONGEST_ANSWER = 200_000


class Aspect(StrEnum):
    LOGIC = auto()
    """What the code computes."""
    IDIOMS = auto()
    """And with which of several ways to say the same."""
    FORM = auto()
    """And how its statements are written, but for names and spacing."""
    NAMES = auto()
    COMMENTS = auto()
    """With docstrings and other strings."""
    PROSE = auto()
    MISTAKES = auto()


OF_CODE = (Aspect.LOGIC, Aspect.IDIOMS, Aspect.FORM)
"""Ever closer views of one answer. A disguise spoils the last first, but it tells the most."""


@dataclass
class Traits:
    lines: dict[int, int] = field(default_factory=dict)
    """For the digest of each trait, a line of the answer that has it."""
    size: int = 0
    """How much the student wrote: tokens, names or words."""


@dataclass
class Answer:
    text: str
    traits: dict[Aspect, Traits]
    names: list[str] = field(default_factory=list)
    """Those that the student chose."""
    given: set[int] = field(default_factory=set)
    """The lines of the handout's docstrings."""


class Handout:
    """What every student was given, and so tells nothing about any two."""

    def __init__(self, code: Iterable[str], prose: Iterable[str]) -> None:
        code = list(code)
        tokens = [token for text in code for token in _TOKEN.findall(text)]
        self.names = frozenset(filter(str.isidentifier, tokens))
        self._texts = {*tokens, *(t.strip() for text in [*code, *prose] for t in text.split("\n"))}
        self._phrases = {phrase for text in self._texts for phrase in _phrases(_words(text))}

    def holds(self, text: str) -> bool:
        return text in self._texts or all(t.strip() in self._texts for t in text.split("\n"))

    def own_words(self, text: str) -> list[str]:
        if text in self._texts:
            return []
        words = _words(" ".join(t for t in text.split("\n") if t.strip() not in self._texts))
        starts = [n for n, phrase in enumerate(_phrases(words)) if phrase in self._phrases]
        quoted = {start + n for start in starts for n in range(_QUOTATION)}
        return [word for n, word in enumerate(words) if n not in quoted]


def prose_answer(text: str, handout: Handout) -> Answer:
    return Answer(text, {Aspect.PROSE: _of_words([(1, text[:_LONGEST_ANSWER])], handout)})


def code_answer(text: str, handout: Handout) -> Answer:
    text = text[:_LONGEST_ANSWER]
    try:
        logic = logic_of(statements(text))
    except RecursionError:
        logic = Logic()
    form, remarks, names = Traits(), list[tuple[int, str]](), dict[str, int]()
    lines = text.split("\n")
    for line, tokens in _statements(text, remarks):
        blind = list(_without_names(tokens, handout.names, names, line))
        is_useful = line in logic.lines or not (logic.lines or blind == ["''"])
        if is_useful and not handout.holds(lines[line - 1]):
            runs = zip(["", *blind], blind, blind[1:], [*blind[2:], ""], strict=False)
            form.lines |= dict.fromkeys(map(hash, [tuple(blind), *runs]), line)
            form.size += len(blind)
    traits = {
        Aspect.LOGIC: Traits(logic.shapes, form.size),
        Aspect.IDIOMS: Traits(logic.spellings, form.size),
        Aspect.FORM: form,
        Aspect.NAMES: Traits({hash(name): line for name, line in names.items()}, len(names)),
        Aspect.COMMENTS: _of_words(remarks, handout),
    }
    docstrings = ((n, t.count("\n")) for n, t in remarks if handout.holds(t))
    hidden = {line for n, more in docstrings if more for line in range(n, n + more + 1)}
    return Answer(text, traits, list(names), hidden)


def _statements(text: str, remarks: list[tuple[int, str]]) -> Iterator[tuple[int, list[str]]]:
    """Each with its first line. Comments and strings go to `remarks`."""
    line, first, depth, tokens = 1, 1, 0, list[str]()
    for token in _TOKEN.findall(f"{text}\n"):
        if not tokens:
            first = line
        if token in ("\n", "\\\n"):
            line += 1
            if tokens and depth <= 0 and token == "\n":
                yield first, tokens
                depth, tokens = 0, []
        elif token[0] == "#":
            remarks.append((line, token.rstrip()))
        elif '"' in token or "'" in token:
            remarks.append((line, token))
            line += token.count("\n")
            tokens.append("''")
        else:
            if token in "([{":
                depth += 1
            elif token in ")]}":
                depth -= 1
            tokens.append(token)
    if tokens:  # A bracket was left open.
        yield first, tokens


def _without_names(
    tokens: list[str], given: Collection[str], chosen: dict[str, int], line: int
) -> Iterator[str]:
    """The names that the student made up go to `chosen`."""
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if before == "." or not token.isidentifier() or token in _KEYWORDS:
            yield token
        elif token in given or token in _BUILTINS:
            yield token if after == "(" and before != "def" else "_"
        else:
            chosen.setdefault(token, line)
            yield "_"


def _of_words(texts: Iterable[tuple[int, str]], handout: Handout) -> Traits:
    traits = Traits()
    for line, text in texts:
        if words := handout.own_words(text):
            traits.lines |= dict.fromkeys(map(hash, [*words, *pairwise(words)]), line)
            traits.size += len(words)
    return traits


def _words(text: str) -> list[str]:
    return [word[:_STEM] for word in WORD.findall(text.casefold())]


def _phrases(words: list[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(words[n:] for n in range(_QUOTATION)), strict=False)
