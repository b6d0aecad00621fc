"""An error in a notebook's code, laid out for the instructor, with its message."""

from gradelab.model.feedback import Feedback, Place
from gradelab.runner.executed import ExecutedNotebook, cell_file
from gradelab.runner.replies import Frame, Raised


def traceback_text(error: Raised, executed: ExecutedNotebook) -> str:
    frames = error.traceback or [Frame(error.file, error.line, "")]
    places = (place_in(executed, frame.file, frame.line) for frame in frames)
    return "\n".join([*map(str, filter(None, places)), error_line(error.kind, error.message)])


def error_line(kind: str, message: str) -> str:
    return f"{kind}: {message}" if message else kind


def place_in(executed: ExecutedNotebook, file: str, line: int) -> Feedback | None:
    """Unlike a place for students, it may be in a hidden test."""
    for index, cell in enumerate(executed.notebook.cells):
        lines = cell.source.split("\n") if file == cell_file(index) else []
        if 0 < line <= len(lines):
            return Place.LINE.filled(within=cell.label, line=line, text=lines[line - 1].strip())
    return executed.locate(file, line)
