"""Take several assignments through one step, and tell all that is wrong with them at once."""

from collections.abc import Callable, Iterable

from gradelab.errors import AuthoringErrors, GradelabError
from gradelab.notices import debugging


def for_each(assignments: Iterable[str], step: Callable[[str], object]) -> None:
    """Goes on after one that fails. Each error names its assignment, and is told once."""
    affected: dict[str, list[str]] = {}
    for name in assignments:
        try:
            step(name)
        except GradelabError as error:
            debugging.debug("%s failed:", name, exc_info=error)
            for text in error.errors if isinstance(error, AuthoringErrors) else [str(error)]:
                affected.setdefault(text.removeprefix(f"{name}: "), []).append(name)
    if affected:
        raise AuthoringErrors([f"{', '.join(names)}: {text}" for text, names in affected.items()])
