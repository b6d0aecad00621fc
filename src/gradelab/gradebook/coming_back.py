"""The rules for marks that come back. Reading grades and writing the gradebook both ask here.

Marks given by hand belong to the attempt that the person saw. When other work takes its place, they
stay but wait to be confirmed. When that attempt counts again, they come back as they were.
"""

from gradelab.gradebook.facts import BY_HAND, Columns, Marking, row_name


class OtherWork:
    """The columns that change when the work with this digest takes the marked one's place."""

    def __init__(self, marking: Marking, digest: str) -> None:
        self._earlier = marking.earlier.get(digest, {})

    @property
    def was_marked(self) -> bool:
        return bool(self._earlier)

    def grade(self, notebook: str, cell: str) -> Columns:
        waiting = {"auto_score": None, "needs_manual_grade": True}
        return waiting | self._earlier.get(row_name("grade", notebook, cell), {})

    def comment(self, notebook: str, cell: str) -> Columns:
        return self._earlier.get(row_name("comment", notebook, cell), {})


def takes_back(row: object) -> bool:
    """Whether a grade or a comment gets back what was set aside when its work left submitted/.

    What has been entered since, after a run of plain nbgrader, stands.
    """
    return all(getattr(row, column, None) in (None, "") for column in BY_HAND)
