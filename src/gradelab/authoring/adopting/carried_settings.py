"""The source's settings that are part of its lessons, as lines for nbgrader_config.py.

Its name, exchange, gradebook, students, late policy and sandbox are its own, and stay behind.
"""

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any

from traitlets.config.loader import LazyConfigValue

from gradelab.authoring.adopting.selection import shareable
from gradelab.course.config_files import CONFIG_FILE
from gradelab.course.layout import Course
from gradelab.notices import notices

_HEADING = "# These came with the lessons, and `gradelab update` follows the source's changes."
_ENDING = "# End of the lessons' settings."
_AS_THEY_ARE = {
    "CourseDirectory": ["ignore", "include", "max_file_size", "max_dir_size"],
    **{section: ["timeout"] for section in ("NotebookClient", "ExecutePreprocessor", "Execute")},
}


def carried_settings(source: Course, lessons: Sequence[str], files: Iterable[str]) -> bytes:
    values = _unchanged(source) | _paths(source) | _for_lessons(source, lessons, files)
    lines = [line for name in sorted(values) for line in _lines(name, values[name])]
    return "\n".join(["", _HEADING, *lines, _ENDING, ""]).encode()


def _unchanged(source: Course) -> dict[str, Any]:
    wanted: dict[str, Iterable[str]] = {**_AS_THEY_ARE, **source.settings.generation}
    wanted["Gradelab"] = source.settings.limits
    values = {
        f"{section}.{name}": source.config[section][name]
        for section, names in wanted.items()
        for name in names
        if name in source.config[section]
    }
    values.pop("GenerateAssignment.exporter_class", None)  # Every new course has it.
    return values


def _paths(source: Course) -> dict[str, Any]:
    def inside(name: str) -> str:
        if not (relative := shareable(source, name)):
            notices.warning(f"The source's {CONFIG_FILE} names {name}, which was not taken.")
        return relative

    values: dict[str, Any] = {
        f"IncludeHeaderFooter.{part}": inside(name)
        for part, name in source.config.IncludeHeaderFooter.items()
        if name and isinstance(name, str)
    }
    if readable := list(filter(None, map(inside, source.settings.readable))):
        values["Gradelab.readable"] = readable
    return values


def _for_lessons(source: Course, lessons: Sequence[str], files: Iterable[str]) -> dict[str, Any]:
    settings = source.settings
    modules = {p.stem for p in map(PurePosixPath, files) if p.parent.as_posix() == "solutions"}
    values = {
        "Gradelab.not_taught": sorted(modules - {*lessons, "__init__"}),
        "Gradelab.line_hints": {name: False for name in lessons if not source.has_line_hints(name)},
        "Autograde.exclude_overwriting": {
            name: list(listed)
            for name, listed in settings.exclude_overwriting.items()
            if name in lessons
        },
    }
    return {name: value for name, value in values.items() if value}


def _lines(name: str, value: Any) -> Iterator[str]:
    if not isinstance(value, LazyConfigValue):
        calls = {f"c.{name} = {{}}": value}
    else:  # `c.Section.name.append(...)` leaves a recipe in place of a value.
        recipe = value.to_dict()
        calls = {f"c.{name}.insert({i}, {{}})": item for i, item in recipe.pop("inserts", [])}
        calls |= {f"c.{name}.{method}({{}})": argument for method, argument in recipe.items()}
    for call, argument in calls.items():
        try:
            ast.literal_eval(text := repr(_plain(argument)))
            yield call.format(text)
        except (ValueError, SyntaxError):
            notices.warning(f"c.{name} is no plain value. Copy it from the source's {CONFIG_FILE}.")


def _plain(value: Any) -> Any:
    """nbgrader takes a class by its dotted name too."""
    if isinstance(value, type):
        return f"{value.__module__}.{value.__name__}"
    if isinstance(value, Mapping):
        return dict(value)
    return list(map(_plain, value)) if isinstance(value, list) else value
