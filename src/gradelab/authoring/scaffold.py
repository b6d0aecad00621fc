"""Start a course, or add an assignment, from the starter's files."""

import keyword
import re
import secrets
from pathlib import Path

from gradelab.course.config_files import CONFIG_FILE
from gradelab.course.layout import Course
from gradelab.errors import WrongCall
from gradelab.folders import write_files

EXAMPLE = "ps01_example"
_STARTER = Path(__file__).parents[1] / "starter"
_COURSE_FILES = {
    CONFIG_FILE: CONFIG_FILE,
    "deadlines.toml": "deadlines.toml",
    ".gitignore": "gitignore",
}
_CHECK_FILES = ("test_public.py", "test_hidden.py", "mistakes.py", "right_answers.py")


def new_seed() -> str:
    return f"0x{secrets.randbits(127) | 1 << 127:X}"


def require_empty(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(p.name[0] != "." for p in folder.iterdir())):
        raise WrongCall(f"{folder} is not an empty folder. Name a new one.")


def start_course(folder: Path) -> Course:
    """A course with no assignment yet."""
    require_empty(folder)
    folder.mkdir(parents=True, exist_ok=True)
    course_id = re.sub(r"\W+", "_", folder.resolve().name).encode()
    files = {
        name: (_STARTER / source).read_bytes().replace(b"COURSE_ID", course_id)
        for name, source in _COURSE_FILES.items()
        if not (folder / name).exists()
    }
    write_files(folder, files)
    course = Course.open(folder.resolve())
    course.make_own_exchange()
    return course


def add_assignment(course: Course, name: str) -> list[Path]:
    if not re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII) or keyword.iskeyword(name):
        raise WrongCall(f"{name} cannot name a Python module. Use a name such as ps02_regression.")
    targets = {
        course.path("source", name) / f"{name}.ipynb": "lesson.ipynb",
        course.root / "solutions" / f"{name}.py": "solutions.py",
        **{course.checks(name) / file: file for file in _CHECK_FILES},
    }
    if course.notebooks(name) or any(path.exists() for path in targets):
        raise WrongCall(f"The course already has files for {name}. Choose another name.")
    seed = f"SEED = {new_seed()}"
    for path, source in targets.items():
        text = (_STARTER / source).read_text(encoding="utf-8").replace("ASSIGNMENT", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text.replace("SEED = 0", seed), encoding="utf-8")
    return list(targets)
