"""What the search found, and which of its lines are sure enough to show."""

from dataclasses import dataclass
from typing import Any, Self

MOST_SHOWN = 2


@dataclass(frozen=True)
class Report:
    repairs: dict[int, int]
    """The lines where an edit passes the checks, with how many cases it puts right."""
    known: dict[int, int]
    """Those where one leads to a known mistake, with its number."""
    pair: list[int]
    """Those that pass the checks when both are edited."""
    doubted: list[int]
    """Those that lead to no value of a right answer. The first to go astray leads."""
    feeding: list[int]
    """Those that last set what a crashing line reads, unless they set it right."""

    @classmethod
    def read(cls, sent: Any) -> Self | None:
        """It comes from the student's process, so it may be anything."""
        try:
            return cls(
                repairs={int(line): int(cases) for line, cases in sent["repairs"]},
                known={int(line): int(number) for line, number in sent["known"]},
                pair=list(map(int, sent["pair"])),
                doubted=list(map(int, sent["doubted"])),
                feeding=list(map(int, sent["feeding"])),
            )
        except (TypeError, ValueError, LookupError, OverflowError):
            return None

    def mending(self, crash: list[int]) -> list[int]:
        """The lines that mend the most cases."""
        most = max(self.repairs.values(), default=0)
        lines = [line for line, cases in self.repairs.items() if cases == most]
        # Unless it feeds the crash, an edit below one can only dodge it, in a loop's later rounds.
        return [line for line in lines if not crash or line <= crash[0] or line in self.feeding]

    def lines_to_show(self, crash: list[int], *, has_right_values: bool) -> list[int]:
        """The surest first."""
        known = self._astray_first(list(self.known))
        if mending := self.mending(crash):
            # One edit, at a sound line, can make up for two known slips.
            are_two_slips = len(set(self.known.values())) > 1 and set(known).isdisjoint(mending)
            return known if are_two_slips else self._astray_first(mending)
        if self.pair or known:
            return self.pair or [*known, *crash]
        return [*crash, *(self.feeding if has_right_values else ())]

    def _astray_first(self, lines: list[int]) -> list[int]:
        order = [*self.doubted, *lines]
        return sorted(lines, key=order.index)
