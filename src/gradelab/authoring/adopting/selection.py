"""The files that some lessons need, under the names that they get in the adopted course.

Only what is known to be teaching material is taken, so no student's file can come along.
"""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from gradelab.course.files import read_folder
from gradelab.course.layout import Course
from gradelab.course.sources import demo_file, secrets
from gradelab.course.stored import RECORDS
from gradelab.notices import notices

_OF_THE_WHOLE_COURSE = ("autotests.yml", "LICEN[CS]E*", "requirements.txt", "environment.yml")
_OF_ITS_TERM = (RECORDS, ".gradelab", ".git", "reports", "bundles", "worked")
_PATH_UPWARDS = re.compile(rb"""(?<=["'])(?:\.\./)+[^"'\\\n]+|(?:\.\./)+[^\s"'`\\()<>]+""")


def own_folders(lesson: str) -> tuple[str, str]:
    return f"source/{lesson}/", f"tests/assignments/{lesson}/"


def lesson_files(source: Course, lessons: Sequence[str]) -> dict[str, bytes]:
    files = _of_the_whole_course(source)
    for lesson in lessons:
        handed_out = _handed_out(source, source.path("source", lesson))
        own = {f"source/{lesson}/{name}": content for name, content in handed_out.items()}
        # Some of these exist only in grading, such as the checks of quizzes.
        own |= _read(source, [n for n in secrets(source, lesson) if (source.root / n).is_file()])
        files |= own | _named_from_elsewhere(source, lesson, own)
        files |= _read(source, [demo_file(lesson)])
    return files


def _of_the_whole_course(source: Course) -> dict[str, bytes]:
    names = [path.name for pattern in _OF_THE_WHOLE_COURSE for path in source.root.glob(pattern)]
    names += [*source.settings.shared_notebooks, *_plugins(source), *source.settings.readable]
    files = _read(source, list(filter(None, (shareable(source, name) for name in names))))
    # A readable folder may be a lesson's, whose notebooks would make it an assignment.
    notebooks = {path for name in source.assignments() for path in source.notebooks(name)}
    return {name: content for name, content in files.items() if source.root / name not in notebooks}


def _handed_out(source: Course, folder: Path) -> dict[str, bytes]:
    """A link may lead to shared data anywhere, but not to the class."""
    records = _records(source)

    def is_material(name: str) -> bool:
        return not any(map((folder / name).resolve().is_relative_to, records))

    return read_folder(folder, source.ignored, wanted=is_material)


def _records(source: Course) -> list[Path]:
    steps = [folder for step, folder in source.settings.step_folders.items() if step != "source"]
    places = filter(None, (*steps, *_OF_ITS_TERM, source.exchange, source.db_file))
    return [(source.root / place).resolve() for place in places]


def shareable(source: Course, name: str | Path) -> str:
    """Its name within the course. Empty if it lies outside, or among the course's own records."""
    path = (source.root / name).resolve()
    overlaps = (path.is_relative_to(each) or each.is_relative_to(path) for each in _records(source))
    if not path.is_relative_to(source.root) or any(overlaps):
        return ""
    return path.relative_to(source.root).as_posix()


def _read(source: Course, names: Sequence[str]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for name in names:
        if (path := source.root / name).is_dir():
            files |= {f"{name}/{n}": content for n, content in read_folder(path, []).items()}
        elif path.is_file():
            files[name] = path.read_bytes()
    return files


def _named_from_elsewhere(
    source: Course, lesson: str, own: Mapping[str, bytes]
) -> dict[str, bytes]:
    """Data and pictures that the lesson reaches by a path such as ../other_lesson/houses.csv."""
    texts = [content for name, content in own.items() if name.endswith((".ipynb", ".py", ".md"))]
    mentioned = {m.decode(errors="replace") for text in texts for m in _PATH_UPWARDS.findall(text)}
    files = {}
    for relative in sorted(each for each in mentioned if len(each) < 200):
        path = source.path("source", lesson) / relative
        name = posixpath.normpath(f"source/{lesson}/{relative}")
        # A notebook there would become an assignment.
        if not path.is_file() or path.suffix == ".ipynb":
            continue
        # Rosters, deadlines and exported grades lie at the top of a course.
        if "/" in shareable(source, path) and not name.startswith("../"):
            files[name] = path.read_bytes()
        else:
            notices.warning(f"{lesson} names {relative}, which was not taken. Copy it if you may.")
    return files


def _plugins(source: Course) -> Iterator[str]:
    """Where the course's own preprocessors would lie."""
    for entry in source.settings.preprocessors([]):
        package = (entry if isinstance(entry, str) else entry.__module__).partition(".")[0]
        yield from (package, f"{package}.py")
