"""Errors whose message is the whole story: one line for the user, with the next step."""

import difflib
from collections.abc import Iterable
from pathlib import Path

from gradelab.model.feedback import Feedback


class GradelabError(Exception):
    """Something needs the user's attention."""

    exit_status = 1


class WrongCall(GradelabError):
    """The command was called in the wrong place or with the wrong arguments."""

    exit_status = 2


class AuthoringErrors(GradelabError):
    """All that is wrong with an assignment's files, so that it can be mended in one go."""

    def __init__(self, errors: list[str]) -> None:
        super().__init__(errors)
        self.errors = errors

    def __str__(self) -> str:
        return "\n".join(self.errors)


class Unreadable(GradelabError):
    """A submission cannot be graded as it is."""

    def __init__(self, cause: Feedback) -> None:
        super().__init__(cause)
        self.cause = cause


def refuse_newer(path: Path, found: int, known: int) -> None:
    if found > known:
        raise GradelabError(f"{path} was written by a newer gradelab. Please upgrade.")


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing."""
    close = difflib.get_close_matches(word, list(known), n=1)
    return f" Did you mean {close[0]}?" if close else ""
