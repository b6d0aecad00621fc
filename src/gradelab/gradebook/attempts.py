"""What is known of one attempt, and which of a student's attempts is the latest."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import Enum, StrEnum, auto

from gradelab.course.timestamps import instant
from gradelab.platforms.people import Person


class Origin(StrEnum):
    EXCHANGE = "exchange"
    DOWNLOAD = "download"
    FOUND = "submitted"
    """It lay in submitted/: put or changed there by hand, or collected before records were kept."""


class Doubt(StrEnum):
    """Why the time that an exchange folder claims cannot be taken on trust."""

    NO_TIMESTAMP = "no_timestamp"
    CONTRADICTED = "contradicted"
    BACKDATED = "backdated"


class Order(Enum):
    EARLIER = auto()
    LATER = auto()
    UNKNOWN = auto()


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


@dataclass(frozen=True)
class Attempt:
    origin: Origin
    source: str = ""
    """The name of the exchange's folder, or of the download."""
    number: int = 0
    collected: datetime = field(default_factory=now)
    digest: str = ""
    """Of all its files but timestamp.txt."""
    timestamp: str = ""
    """The text of that file."""
    identity: str = ""
    """By which a later collect knows that it has this attempt already."""
    repairs: int | None = None
    """The number of the attempt that was changed by hand to give this one."""

    person: Person | None = None
    late: bool = False
    time: datetime | None = None
    """When it was handed in: local time on a platform, and otherwise UTC."""
    serial: int = 0
    """Rises with each upload, on a platform that gives no times."""
    modified: float = 0
    """Its files' date in the download, which hints at the order where nothing else tells."""
    doubt: Doubt | None = None
    appeared: datetime | None = None
    """When the exchange's folder was last written, which no student can set."""
    untouched: bool = False
    """It is a group member's, and holds only what had been released when it was collected."""

    @property
    def platform(self) -> str:
        return self.person.platform if self.person else ""

    @property
    def exchange_id(self) -> str:
        """Under which it was handed in there, if that is known."""
        return "" if self.person else self.source.partition("+")[0]

    @property
    def utc(self) -> datetime | None:
        """When it was handed in, by a clock that every route shares."""
        if not self.platform:
            return self.time
        with suppress(ValueError):
            return instant(self.timestamp)
        return None

    @property
    def original(self) -> int:
        """The number under which the student's work came in, before any repair."""
        return self.repairs or self.number

    def is_same_handin(self, other: "Attempt") -> bool:
        """The same files can be handed in twice, and a platform can withdraw its LATE."""
        mine, theirs = ((each.identity, each.late, each.serial) for each in (self, other))
        return bool(self.identity) and mine == theirs

    def relative_to(self, other: "Attempt") -> Order:
        """Of two that were handed in together, the one that was kept last is the later."""
        if self.original == other.original:
            later = self.number > other.number
        elif self.origin != other.origin and self.is_same_handin(other):
            later = self.origin == Origin.FOUND  # A repair, whose original was collected again.
        elif self.platform != other.platform:
            if not (mine := self.utc) or not (theirs := other.utc):
                return Order.UNKNOWN
            later = (mine, self.original) > (theirs, other.original)
        elif self.digest == other.digest and bool(self.time) != bool(other.time):
            later = bool(self.time)  # The same files again, once with their time.
        elif self.time and other.time:
            later = (self.time, self.original) > (other.time, other.original)
        elif self.serial and other.serial:
            later = (self.serial, self.original) > (other.serial, other.original)
        else:
            return Order.UNKNOWN
        return Order.LATER if later else Order.EARLIER


def latest(attempts: Sequence[Attempt]) -> Attempt:
    """Where the order is unknown, the one collected last, unless its files are dated earlier."""
    # What was found with no original was there before anything was collected.
    by_arrival = sorted(
        attempts, key=lambda a: (a.origin != Origin.FOUND or bool(a.repairs), a.collected)
    )
    by_number = {attempt.number: attempt for attempt in attempts}
    originals = [attempt for attempt in by_arrival if attempt.repairs not in by_number]
    best, *rest = (last_repair(attempts, original.number) for original in originals)
    for attempt in rest:
        order = attempt.relative_to(best)
        looks_older = 0 < attempt.modified < best.modified
        if order == Order.LATER or (order == Order.UNKNOWN and not looks_older):
            best = attempt
    return best


def last_repair(attempts: Sequence[Attempt], number: int) -> Attempt:
    return max((a for a in attempts if number in (a.number, a.repairs)), key=lambda a: a.number)
