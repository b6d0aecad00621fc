"""Rows of the Markdown table."""

Row = tuple[str, str, str, str, str]
HEADINGS: Row = ("work", "gradelab", "compared with", "times as fast", "goal")


def duration(seconds: float) -> str:
    if seconds < 0.1:
        return f"{seconds * 1000:.2g} ms" if seconds < 0.01 else f"{seconds * 1000:.0f} ms"
    return f"{seconds:.3g} s" if seconds < 1000 else f"{seconds:,.0f} s"


def against(work: str, ours: float, theirs: float, goal: float, peer: str = "") -> Row:
    ratio = theirs / ours
    compared = ", ".join(filter(None, [duration(theirs), peer]))
    return work, duration(ours), compared, f"{ratio:.{0 if ratio >= 30 else 1}f}", f"{goal}"


def alone(work: str, *seconds: float, under: float | None = None) -> Row:
    return work, ", ".join(map(duration, seconds)), "", "", f"under {under:g} s" if under else ""


def as_markdown(row: Row) -> str:
    return f"| {' | '.join(row)} |"
