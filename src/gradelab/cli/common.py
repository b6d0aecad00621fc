"""What every command shares."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from gradelab.course.layout import Course

Assignment = Annotated[str, typer.Argument(help="The assignment's name.", show_default=False)]
Assignments = Annotated[
    list[str] | None, typer.Argument(help="The assignments; all if left out.", show_default=False)
]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", help="The file to write.", show_default=False)
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would change; write nothing.")]
NoSandbox = Annotated[
    bool, typer.Option("--no-sandbox", help="Run student code unconfined, with all your rights.")
]
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def open_course(no_sandbox: bool = False) -> "Course":
    from gradelab.course.layout import Course

    course = Course.open(Path.cwd())
    if course.settings.groupshared:
        os.umask(0o007)  # The other instructors must be able to replace what we write.
    return course.without_sandbox() if no_sandbox else course


def near(path: Path) -> Path:
    """The path as the user would type it."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def printable(text: str) -> str:
    """Students choose their file names, and must not get to steer the instructor's terminal."""
    return _CONTROL.sub("?", text)


def finish(needs_attention: object) -> None:
    raise typer.Exit(1 if needs_attention else 0)
