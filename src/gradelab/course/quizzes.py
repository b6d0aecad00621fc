"""The checks that the build writes for an assignment's quiz questions."""

from gradelab.course.layout import Course
from gradelab.notebooks.code import Program
from gradelab.notebooks.expand import read_solutions
from gradelab.notebooks.quizzes import Quiz, is_quiz, read_quiz

# A quiz draws nothing at random, but the file is required to have a seed.
_SEED = f"SEED = {1 << 64}\n"


def has_pytest_checks(course: Course, assignment: str) -> bool:
    return course.checks(assignment).is_dir() or bool(_quizzes(course, assignment))


def with_quiz_checks(course: Course, assignment: str, files: dict[str, bytes]) -> dict[str, bytes]:
    """`files` are those of the assignment's folder of checks, by name."""
    quizzes = _quizzes(course, assignment).items()
    if not quizzes:
        return files
    public = "".join(quiz.public_check(name) for name, quiz in quizzes)
    hidden = "".join(quiz.hidden_check(name) for name, quiz in quizzes)
    return files | {
        "test_public.py": _extended(files.get("test_public.py", b""), public),
        "test_hidden.py": _extended(files.get("test_hidden.py", _SEED.encode()), hidden),
    }


def _extended(file: bytes, checks: str) -> bytes:
    imports = b"" if b"import pytest" in file else b"\nimport pytest\n"
    return file + imports + checks.encode()


def _quizzes(course: Course, assignment: str) -> dict[str, Quiz]:
    path = course.root / "solutions" / f"{assignment}.py"
    text = read_solutions(path) if path.is_file() else ""
    definitions = Program([text]).bindings.items() if "quiz." in text else ()
    return {name: read_quiz(name, node) for name, node in definitions if is_quiz(node)}
