"""What a closer look at a wrong answer found. No mark depends on it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from gradelab.model.feedback import Feedback, Wording


@dataclass(frozen=True)
class Suspect:
    line: int
    """Counted from 1, within the cell or the module that defines the answer."""
    text: str


@dataclass
class Insight:
    suspects: list[Suspect] = field(default_factory=list)
    mistake: str | None = None
    """A known one that a second slip was hiding."""
    clues: list[Feedback] = field(default_factory=list)
    """Made from public inputs alone."""

    def beside(self, diagnosis: Sequence[Feedback]) -> list[Feedback]:
        """What is still worth saying of the diagnosis."""
        has_news = self.suspects or self.clues
        return [
            said for said in diagnosis if not (has_news and said.wording is Wording.UNEXPLAINED)
        ]
