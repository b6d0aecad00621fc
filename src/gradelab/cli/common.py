"""What every command shares."""

import os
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
NoSandbox = Annotated[
    bool, typer.Option("--no-sandbox", help="Run student code unconfined, with all your rights.")
]


def open_course(no_sandbox: bool = False) -> "Course":
    from gradelab.course.layout import Course

    course = Course.open(Path.cwd())
    if course.settings.groupshared:
        os.umask(0o007)  # The other instructors must be able to replace what we write.
    if no_sandbox:
        course.config.Gradelab.sandbox = False
        return Course(course.root, course.config)
    return course


def chosen(course: "Course", typed: list[str] | None) -> list[str]:
    return [course.assignment(name) for name in typed] if typed else course.assignments()


def near(path: Path) -> Path:
    """The path as the user would type it."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def finish(needs_attention: object) -> None:
    raise typer.Exit(1 if needs_attention else 0)
