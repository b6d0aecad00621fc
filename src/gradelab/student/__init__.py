"""What a notebook imports: `check`, `progress`, and the magics `%%needs` and `%pytest`."""

import os
import re
import sys

from gradelab.notebooks.one_file import FILE_MAGIC
from gradelab.student import place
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


def _pytest(line: str) -> None:
    """Check the whole notebook afresh, as `pytest` in its folder does."""
    if _is_interactive() and "NBGRADER_EXECUTION" not in os.environ:
        from gradelab.student import afresh

        afresh.run_pytest(_shell, line)


def _your_file(line: str, cell: str) -> None:
    """Write the cell to the file that is named on its first line."""
    if _is_interactive():
        from gradelab.student import file_cells

        print(file_cells.write(place.work_folder(_shell), line.strip(), cell))


def _with_pytest_as_magic(lines: list[str]) -> list[str]:
    if lines and lines[0].startswith("%%"):
        return lines
    return [re.sub(r"^!\s*(python3? +-m +)?pytest(?=\s[^|&;<>]*$)", "%pytest", x) for x in lines]


def _is_interactive() -> bool:
    # The grader and pytest run the same cells, and then do the checking themselves.
    return "GRADELAB_RUNNING" not in os.environ


if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    _shell.register_magic_function(needs, "cell")
    _shell.register_magic_function(_pytest, "line", "pytest")
    _shell.register_magic_function(_your_file, "cell", FILE_MAGIC)
    if _is_interactive():
        start_recording(_shell)
        if place.may_lack_the_notebook(_shell):
            _shell.input_transformers_cleanup.append(_with_pytest_as_magic)
