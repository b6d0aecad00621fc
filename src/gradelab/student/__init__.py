"""What a notebook imports: `check`, `progress`, and the `%%needs` magic for demo cells."""

import os
import sys

from gradelab.student.history import start_recording


def check(exercise: str) -> None:
    """Run an exercise's public checks on the function as it is now."""
    if _is_interactive():
        from gradelab.student import live

        live.check(str(getattr(exercise, "__name__", exercise)))


def progress() -> None:
    """Show where every exercise stands."""
    if _is_interactive():
        from gradelab.student import live

        live.progress()


def needs(line: str, cell: str) -> None:
    """Run the cell once the exercises named on the first line pass their checks."""
    if _is_interactive():
        from gradelab.student import live

        live.run_when_done(line.split(), cell)


def _is_interactive() -> bool:
    # The grader and pytest run the same cells, and then do the checking themselves.
    return "GRADELAB_RUNNING" not in os.environ


if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    _shell.register_magic_function(needs, "cell")
    if _is_interactive():
        start_recording(_shell)
