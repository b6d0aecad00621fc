"""What a kind of value must be able to do."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any, ClassVar

Convert = Callable[[Any], Any]
"""Packs, unpacks or shows a value that lies inside another."""


class Garbage(ValueError):
    """Data from another process is not in the agreed form."""


class Mismatch(StrEnum):
    """How a result differs from the expected one, the gravest first."""

    NO_RETURN = auto()
    WRONG_TYPE = auto()
    WRONG_SHAPE = auto()
    WRONG_LABELS = auto()
    NOT_FINITE = auto()
    VALUES = auto()


@dataclass(frozen=True)
class Tolerance:
    rtol: float | None = None
    """Left out, it is 1e-5, except that two different integers are never close."""
    atol: float = 1e-7


Compare = Callable[[Any, Any, Tolerance], Mismatch | None]


@dataclass(frozen=True)
class Comparer:
    """What a kind needs of the others, to say how two values differ."""

    differ: Callable[[Any, Any], Mismatch | None]
    show: Callable[[Any], str]
    """With digits enough to tell two numbers apart."""
    tolerance: Tolerance


class Kind:
    """Encodes, decodes, compares and shows the values of some types."""

    tags: ClassVar[tuple[str, ...]] = ()
    """The keys that `encode` uses, in `{tag: body}`."""
    generality: ClassVar[int] = 0
    """Kinds are asked in this order, so a narrow one wins over a broad one."""

    def owns(self, cls: type) -> bool:
        raise NotImplementedError

    def encode(self, value: Any, pack: Convert) -> Any:
        """The value in a form that JSON can hold, with any bytes through `pack_bytes`."""
        raise NotImplementedError

    def decode(self, tag: str, body: Any, unpack: Convert) -> Any:
        """`body` may be a forgery: raise unless `encode` could have made it.

        Whatever takes more time or memory than its bytes suggest must `spend` that first.
        """
        raise NotImplementedError

    def compare(
        self, got: Any, expected: Any, tolerance: Tolerance, compare: Compare
    ) -> Mismatch | None:
        """`expected` is of this kind, and `got` of any."""
        if not self.owns(type(got)):
            return Mismatch.WRONG_TYPE
        return None if got == expected else Mismatch.VALUES

    def show(self, value: Any, digits: int, show: Convert) -> str:
        text = repr(value)
        return text if len(text) <= 60 else f"{text[:60]}…"

    def parts(self, value: Any) -> Mapping[Any, Any]:
        """The values inside this one, by their subscripts."""
        return {}

    def stand_in(self, value: Any, expected: Any) -> Any:
        """What `value` counts as where a value of another kind is expected."""
        return value

    def explain(self, got: Any, expected: Any, comparer: Comparer) -> list[str]:
        """How the two differ, where showing both is not enough. Each text follows "result"."""
        return []

    def outline(self, value: Any) -> str | None:
        """What to show of an argument in place of its contents."""
        return None

    def laid_out(self, value: Any, show: Convert) -> str | None:
        """All of a small value in several lines, where one line cannot show it."""
        return None

    def counts(self, value: Any) -> Mapping[str, int]:
        """How many items, rows or the like it has, where people do not speak of its shape."""
        return {}

    def picture(self, value: Any) -> bytes | None:
        """A PNG file for the marker, made on the side that holds the real value."""
        return None

    def protected(self, body: Any) -> Any:
        """The part of an encoded argument that a function must leave as it is."""
        return body


def gravest(mismatches: set[Mismatch | None]) -> Mismatch | None:
    return next((mismatch for mismatch in Mismatch if mismatch in mismatches), None)


def listing(brackets: str, texts: list[str], length: int) -> str:
    """The first few items of a collection of `length`."""
    shown = [*texts, "…"] if length > len(texts) else texts
    return brackets[0] + ", ".join(shown) + brackets[1]


ITEMS_SHOWN = 6


def as_key(value: Any) -> Any:
    """A `range` can be a key, but arrives as a list."""
    return tuple(map(as_key, value)) if type(value) in (list, tuple) else value
