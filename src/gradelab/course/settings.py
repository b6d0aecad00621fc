"""Every setting that gradelab reads from nbgrader_config.py, with its default."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

from traitlets.config.loader import Config

from gradelab.course.config_files import CONFIG_FILE
from gradelab.errors import GradelabError, did_you_mean
from gradelab.model.limits import Limits

_LIMITS = [field.name for field in fields(Limits)]
_OWN_SETTINGS = [*_LIMITS, "sandbox", "readable", "order"]
_STEPS = ("source", "release", "submitted", "autograded", "feedback", "solution")
_STRUCTURE = "{nbgrader_step}/{student_id}/{assignment_id}"
_IGNORE = [".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback"]
_EXCHANGE = "/usr/local/share/nbgrader/exchange"
_CELL_SECONDS = 30


@dataclass(frozen=True)
class Settings:
    limits: Mapping[str, Any]
    """Only those that the course sets."""
    sandbox: bool
    readable: tuple[str, ...]
    order: tuple[str, ...]
    """The assignments, in the order in which they are released."""

    # The rest are nbgrader's own.
    course_id: str
    directory_structure: str
    step_folders: Mapping[str, str]
    ignore: tuple[str, ...]
    excluded_students: tuple[str, ...]
    groupshared: bool
    db_url: str
    exchange_root: str
    exchange_timezone: str
    timestamp_format: str
    exclude_overwriting: Mapping[str, list[str]]
    cell_seconds: float | None
    late_plugin: str | type | None
    collect_plugin: str | type | None

    @classmethod
    def from_config(cls, config: Config) -> Self:
        def read(section: str, name: str, default: Any) -> Any:
            return config_value(config, section, name, default)

        def directory(name: str, default: Any) -> Any:
            return read("CourseDirectory", name, default)

        _validate(config)
        seconds = _CELL_SECONDS
        for section in ("NotebookClient", "ExecutePreprocessor", "Execute"):
            seconds = read(section, "timeout", seconds)
        return cls(
            limits={name: value for name, value in config.Gradelab.items() if name in _LIMITS},
            sandbox=read("Gradelab", "sandbox", True) is not False,
            readable=tuple(map(str, read("Gradelab", "readable", []))),
            order=tuple(read("Gradelab", "order", [])),
            course_id=str(directory("course_id", "")).strip(),
            directory_structure=str(directory("directory_structure", _STRUCTURE)),
            step_folders={step: str(directory(f"{step}_directory", step)) for step in _STEPS},
            ignore=tuple(directory("ignore", _IGNORE)),
            excluded_students=tuple(directory("student_id_exclude", "").split(",")),
            groupshared=bool(directory("groupshared", False)),
            db_url=str(directory("db_url", "")),
            exchange_root=str(read("Exchange", "root", _EXCHANGE)),
            exchange_timezone=read("Exchange", "timezone", ""),
            timestamp_format=read("Exchange", "timestamp_format", ""),
            exclude_overwriting=read("Autograde", "exclude_overwriting", {}),
            cell_seconds=seconds,
            late_plugin=read("AssignLatePenalties", "plugin_class", None),
            collect_plugin=read("ExchangeFactory", "collect", None),
        )


def config_value(config: Config, section: str, name: str, default: Any) -> Any:
    value = config[section].get(name, default)
    # `c.Section.name.append(...)` leaves a recipe in place of a value.
    return value.get_value(default) if hasattr(value, "get_value") else value


def _validate(config: Config) -> None:
    for name in config.Gradelab:
        value = config_value(config, "Gradelab", name, [])
        where = f"c.Gradelab.{name} in {CONFIG_FILE}"
        if name not in _OWN_SETTINGS:
            raise GradelabError(f"{where} is not a setting.{did_you_mean(name, _OWN_SETTINGS)}")
        if name in _LIMITS and not (isinstance(value, int | float) and 0 < value < 1e9):
            raise GradelabError(f"{where} must be a number above 0.")
        if name == "readable" and not isinstance(value, list | tuple):
            raise GradelabError(f"{where} must be a list of folders.")
        if name == "order":
            _validate_order(value, where)


def _validate_order(order: Any, where: str) -> None:
    if not isinstance(order, list | tuple) or not all(isinstance(name, str) for name in order):
        raise GradelabError(f'{where} must be a list of assignments, such as ["hw1", "hw2"].')
    for name in order:
        if order.count(name) > 1:
            raise GradelabError(f"{where} names {name} twice.")
