"""What a proof found."""

from dataclasses import dataclass, field


@dataclass
class Findings:
    checks: int = 0
    mistakes: int = 0
    right_answers: int = 0
    problems: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)


@dataclass
class Mutations:
    total: int = 0
    survivors: list[str] = field(default_factory=list)
    equivalents: list[str] = field(default_factory=list)
    """Survivors that the author has shown to be right answers."""
    outdated: list[str] = field(default_factory=list)
    """Listed as equivalent, but killed or gone."""

    @property
    def killed(self) -> int:
        return self.total - len(self.survivors) - len(self.equivalents)
