"""Load a course's configuration as nbgrader does, without the second that importing it takes."""

import sys
from pathlib import Path

from jupyter_core.paths import jupyter_config_path
from traitlets.config.loader import Config, JSONFileConfigLoader, PyFileConfigLoader

from gradelab.errors import GradelabError

CONFIG_FILE = "nbgrader_config.py"
_LOADERS = {".py": PyFileConfigLoader, ".json": JSONFileConfigLoader}

# The outdated names that nbgrader still honours. An old name overrides the new one.
_OLD_APP_SECTIONS = ("NbGraderConfig", "BasicConfig", "BaseNbGraderApp", "BaseApp")
_ONCE_ON_THE_APP = """
    student_id assignment_id notebook_id course_id directory_structure source_directory
    release_directory submitted_directory autograded_directory feedback_directory
    solution_directory db_url ignore
"""
_MOVED_SETTINGS = {
    **{("NbGrader", name): ("CourseDirectory", name) for name in _ONCE_ON_THE_APP.split()},
    ("NbGrader", "course_directory"): ("CourseDirectory", "root"),
    ("Exchange", "course_id"): ("CourseDirectory", "course_id"),
    ("TransferApp", "exchange_directory"): ("Exchange", "root"),
    ("TransferApp", "cache_directory"): ("Exchange", "cache"),
}
_RENAMED_SECTIONS = {
    "TransferApp": "Exchange",
    "BaseNbConvertApp": "BaseConverter",
    "AutogradeApp": "Autograde",
    "Assign": "GenerateAssignment",
    "AssignApp": "GenerateAssignment",
}


def load_config(folder: Path) -> tuple[Path, Config]:
    """The course's root and configuration, for a command that is run in this folder."""
    places = [*map(Path, reversed(jupyter_config_path()))]
    files = [place / "jupyter_config" for place in places]
    files += [place / CONFIG_FILE for place in (*places, folder)]
    config = Config()
    # As in nbgrader, plugins may lie in this folder. It goes last, so it hides no library.
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    for file in files:
        config.merge(_read(file))
    root = (folder / config.CourseDirectory.get("root", ".")).resolve()
    if root != folder.resolve():
        config.merge(_read(root / CONFIG_FILE))
    return root, config


def _read(file: Path) -> Config:
    config = Config()
    for suffix, loader in _LOADERS.items():
        if not (path := file.with_suffix(suffix)).is_file():
            continue
        try:
            config.merge(loader(path.name, str(path.parent)).load_config())
        except Exception as error:
            raise GradelabError(f"{path} does not load: {type(error).__name__}: {error}") from error
    _modernise(config)
    return config


def _modernise(config: Config) -> None:
    for section in _OLD_APP_SECTIONS:
        config.NbGrader.merge(config.pop(section, {}))
    for (old_section, old_name), (section, name) in _MOVED_SETTINGS.items():
        if old_name in config[old_section]:
            config[section][name] = config[old_section].pop(old_name)
    for old_section, section in _RENAMED_SECTIONS.items():
        if old_section in config:
            config[section].merge(config.pop(old_section))
