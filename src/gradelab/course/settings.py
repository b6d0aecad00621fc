"""Every setting that gradelab reads from nbgrader_config.py, with its default."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Annotated, Any, Self

import msgspec
from traitlets.config.loader import Config

from gradelab.course.config_files import CONFIG_FILE
from gradelab.errors import GradelabError, did_you_mean
from gradelab.model.limits import Limits

_LIMITS = [field.name for field in fields(Limits)]
# For each setting of c.Gradelab, its type and what to call that.
_OWN_SETTINGS: dict[str, tuple[Any, str]] = {
    **dict.fromkeys(_LIMITS, (Annotated[float, msgspec.Meta(gt=0, lt=1e9)], "a number above 0")),
    "sandbox": (Any, ""),
    "readable": (list[Any], "a list of folders"),
    "line_hints": (bool | dict[str, bool], 'False, or a dict such as {"exam": False}'),
    "order": (list[str], 'a list of assignments, such as ["hw1", "hw2"]'),
    "not_taught": (list[str], 'a list of files in solutions/, such as ["hw1"]'),
    "given_away": (list[str], 'a list of answers, such as ["hw2.sigmoid"]'),
}
_STEPS = ("source", "release", "submitted", "autograded", "feedback", "solution")
_STRUCTURE = "{nbgrader_step}/{student_id}/{assignment_id}"
_IGNORE = [".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback"]
_EXCHANGE = "/usr/local/share/nbgrader/exchange"
_COLLECT = "gradelab.course.nbgrader.exchange.Collect"
_CELL_SECONDS = 30
_CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
_GENERATION = re.compile(
    r"Clear\w+|IncludeHeaderFooter|InstantiateTests|LockCells|GenerateAssignment"
)
# nbgrader's preprocessor, the word in the names of its two settings, and the word in its markers.
_REGIONS = (
    ("ClearSolutions", "solution", "SOLUTION"),
    ("ClearHiddenTests", "test", "HIDDEN TESTS"),
    ("ClearMarkScheme", "mark_scheme", "MARK SCHEME"),
)


@dataclass(frozen=True)
class Region:
    """The markers around lines that students are not given."""

    begin: bytes
    end: bytes
    is_solution: bool
    is_scheme: bool


def _region(word: str, begin: str, end: str) -> Region:
    return Region(begin.encode(), end.encode(), word == "SOLUTION", word == "MARK SCHEME")


STOCK_REGIONS = [_region(word, f"BEGIN {word}", f"END {word}") for _, _, word in _REGIONS]


@dataclass(frozen=True)
class Settings:
    limits: Mapping[str, Any]
    """Only those that the course sets."""
    sandbox: bool
    readable: tuple[str, ...]
    line_hints: bool | Mapping[str, bool]
    order: tuple[str, ...]
    """The assignments, in the order in which they are released."""
    not_taught: tuple[str, ...]
    """Files in solutions/ that are only there for their helpers."""
    given_away: tuple[str, ...]
    """Answers that an earlier assignment may hand out all the same."""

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
    late_work_earns_nothing: bool
    collects_with_gradelab: bool
    regions: tuple[Region, ...]
    """With the course's own markers, and with nbgrader's."""
    code_stub: str
    text_stub: str
    shared_notebooks: tuple[str, ...]
    """The header and the footer."""
    configured_preprocessors: Any
    generation: Mapping[str, Mapping[str, Any]]
    """The sections that shape the generated notebooks."""

    @classmethod
    def from_config(cls, config: Config) -> Self:
        def read(section: str, name: str, default: Any) -> Any:
            return _resolved(config[section].get(name, default), default)

        def directory(name: str, default: Any) -> Any:
            return read("CourseDirectory", name, default)

        _validate(config)
        seconds = _CELL_SECONDS
        for section in ("NotebookClient", "ExecutePreprocessor", "Execute"):
            seconds = read(section, "timeout", seconds)
        regions = [
            _region(
                word,
                read(section, f"begin_{name}_delimeter", f"BEGIN {word}"),
                read(section, f"end_{name}_delimeter", f"END {word}"),
            )
            for section, name, word in _REGIONS
        ]
        stub = read("ClearSolutions", "code_stub", {})
        shared = config.IncludeHeaderFooter.values()
        penalty_method = read("AssignLatePenalties", "LateSubmissionPlugin", {}).get(
            "penalty_method", read("LateSubmissionPlugin", "penalty_method", "none")
        )
        return cls(
            limits={name: value for name, value in config.Gradelab.items() if name in _LIMITS},
            sandbox=read("Gradelab", "sandbox", True) is not False,
            readable=tuple(map(str, read("Gradelab", "readable", []))),
            line_hints=read("Gradelab", "line_hints", True),
            order=tuple(read("Gradelab", "order", [])),
            not_taught=tuple(read("Gradelab", "not_taught", [])),
            given_away=tuple(read("Gradelab", "given_away", [])),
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
            collects_with_gradelab=_COLLECT in str(read("ExchangeFactory", "collect", "")),
            late_work_earns_nothing=penalty_method == "zero",
            regions=tuple(dict.fromkeys([*regions, *STOCK_REGIONS])),
            code_stub=str(stub.get("python", _CODE_STUB) if isinstance(stub, dict) else stub),
            text_stub=str(read("ClearSolutions", "text_stub", "YOUR ANSWER HERE")),
            shared_notebooks=tuple(name for name in shared if isinstance(name, str)),
            configured_preprocessors=config.GenerateAssignment.get("preprocessors"),
            generation={
                name: dict(section)
                for name, section in config.items()
                if _GENERATION.fullmatch(name) and section
            },
        )

    def preprocessors(self, stock: list[Any]) -> list[Any]:
        """Those of Generate. `stock` is nbgrader's list, which the course may have added to."""
        configured = self.configured_preprocessors
        return stock if configured is None else list(_resolved(configured, stock))


def fits(value: Any, kind: Any) -> bool:
    try:
        msgspec.convert(value, kind)
    except msgspec.ValidationError:
        return False
    return True


def _resolved(value: Any, default: Any) -> Any:
    # `c.Section.name.append(...)` leaves a recipe in place of a value.
    return value.get_value(default) if hasattr(value, "get_value") else value


def _validate(config: Config) -> None:
    for name, given in config.Gradelab.items():
        value, where = _resolved(given, []), f"c.Gradelab.{name} in {CONFIG_FILE}"
        if name not in _OWN_SETTINGS:
            raise GradelabError(f"{where} is not a setting.{did_you_mean(name, _OWN_SETTINGS)}")
        kind, wanted = _OWN_SETTINGS[name]
        if not fits(value, kind):
            raise GradelabError(f"{where} must be {wanted}.")
        if name == "order" and (twice := [each for each in value if value.count(each) > 1]):
            raise GradelabError(f"{where} names {twice[0]} twice.")
