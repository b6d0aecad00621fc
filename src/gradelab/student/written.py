"""Which written questions have no answer yet."""

from collections.abc import Iterable, Iterator

from gradelab.notebooks.rebuilt import RebuiltNotebook

_NAMED = 3


def unanswered_note(notebooks: Iterable[RebuiltNotebook]) -> str:
    """A sentence for the footer; empty if the assignment has no such question."""
    questions = [question for notebook in notebooks for question in _questions(notebook)]
    blank = [place for place, is_answered in questions if not is_answered]
    if not questions:
        return ""
    noun = "question" if len(questions) == 1 else "questions"
    count = f"{len(questions) - len(blank)} of {len(questions)} written {noun} answered"
    places = [f'"{place}"' for place in dict.fromkeys(blank) if place][:_NAMED]
    where = f": see {', '.join(places)}" if places else ""
    return f"{count} in the saved notebook{where}." if blank else f"{count}."


def _questions(notebook: RebuiltNotebook) -> Iterator[tuple[str, bool]]:
    """For each, the heading above it and whether it is answered."""
    heading = ""
    for cell in notebook.cells:
        if cell.is_answer and cell.is_graded:
            yield heading, cell.attempted or cell.answered_nearby
        elif cell.template_cell and cell.kind == "markdown":
            prose = "".join(cell.template_cell.released.split("```")[::2])
            headings = [line for line in prose.splitlines() if line.startswith("#")]
            heading = headings[-1].strip("# ") if headings else heading
