"""An ordinary course of assert cells, graded by stock nbgrader and by gradelab."""

import shutil
import statistics
from collections.abc import Iterator
from pathlib import Path

from benchmarks import courses
from benchmarks.courses import ORDINARY, PS04
from benchmarks.rows import Row, against
from benchmarks.timing import RUNS, median, median_afresh, timed
from gradelab.demo.classroom import Classroom

_SMALL_CLASS, _CLASS, _LARGE_CLASS, _MOOC = 30, 200, 300, 2000
_STOCK_PRESSES = 10
_ENGINE = "gradelab.course.nbgrader.plugins.AutogradeExporter"


class _Comparison:
    def __init__(self, scratch: Path, classroom: Classroom, sample: int) -> None:
        self._scratch, self._sample = scratch, sample
        self._all = courses.ordinary_course(scratch / "all", classroom, _MOOC)
        stock = self.course("stock", sample)
        self._first = median_afresh(self.course("one", 1), "nbgrader", "autograde", ORDINARY)
        whole = median_afresh(stock, "nbgrader", "autograde", ORDINARY)
        self.each_further = (whole - self._first) / (sample - 1)
        self._expected = courses.scores(stock)

    def course(self, name: str, count: int, *, on_our_engine: bool = False) -> Path:
        root = courses.copy_with_first(count, self._all, self._scratch / name)
        if on_our_engine:
            with (root / "nbgrader_config.py").open("a") as config:
                config.write(f"c.Autograde.exporter_class = {_ENGINE!r}\n")
        return root

    def require_same_scores(self, root: Path) -> None:
        scores, expected = courses.scores(root), self._expected
        if not scores or scores[: len(expected)] != expected[: len(scores)]:
            raise RuntimeError("The two graders gave different scores.")

    def graded(self, root: Path, *command: str) -> float:
        return median_afresh(root, *command, ORDINARY, then=self.require_same_scores)

    def row(self, work: str, seconds: float, count: int, goal: int) -> Row:
        theirs = self._first + self.each_further * (count - 1)
        peer = "nbgrader" if count == self._sample else "nbgrader, scaled"
        return against(work, seconds, theirs, goal, peer)


def rows(scratch: Path, sample: int) -> Iterator[Row]:
    release = courses.gradelab_course(scratch / "ps04", PS04)
    comparison = _Comparison(scratch, Classroom(release), sample)
    roots = {}
    for count, goal in ((_SMALL_CLASS, 20), (_CLASS, 70), (_MOOC, 120)):
        roots[count] = comparison.course(str(count), count)
        seconds = comparison.graded(roots[count], "gradelab", "grade")
        yield comparison.row(f"an ordinary course, {count:,} submissions", seconds, count, goal)
    again = median(roots[_MOOC], "gradelab", "grade", ORDINARY)
    yield against("2,000 again, nothing changed", again, seconds, 10, "the first run")
    yield from _through_nbgrader(comparison)
    yield from _in_a_graded_class(comparison)

    courses.fill(scratch / "ps04", release, _CLASS)
    seconds = median_afresh(scratch / "ps04", "gradelab", "grade", PS04)
    yield comparison.row("`ps04_regularization` with all its checks, 200", seconds, _CLASS, 30)

    yield _feedback("feedback for 200", roots[_CLASS], ORDINARY, 5)
    root = scratch / "unforeseen"
    courses.fill_with_unforeseen(root, courses.gradelab_course(root, PS04), _CLASS)
    timed(root, "gradelab", "grade", PS04)
    yield _feedback("the same for ps04, with a closer look at 100", root, PS04, 1)


def _feedback(work: str, root: Path, assignment: str, goal: int) -> Row:
    """Both sides write the pages of the same graded class."""
    stock = shutil.copytree(root, root.with_name(f"{root.name} stock"))
    with (stock / "nbgrader_config.py").open("a") as config:
        config.write('c.GenerateFeedback.exporter_class = "nbconvert.HTMLExporter"\n')
    theirs = timed(stock, "nbgrader", "generate_feedback", assignment).seconds
    ours = median_afresh(root, "gradelab", "feedback", assignment)
    return against(work, ours, theirs, goal, "nbgrader")


def _through_nbgrader(comparison: _Comparison) -> Iterator[Row]:
    def pressed(root: Path) -> float:
        script = Path(__file__).with_name("press_autograde.py")
        seconds = float(timed(root, "python", script, ORDINARY).output.split()[-1])
        comparison.require_same_scores(root)
        return seconds

    root = comparison.course("engine", _CLASS, on_our_engine=True)
    seconds = comparison.graded(root, "nbgrader", "autograde")
    yield comparison.row("`nbgrader autograde` on gradelab's engine, 200", seconds, _CLASS, 10)
    ours = pressed(comparison.course("button", _CLASS, on_our_engine=True))
    theirs = pressed(comparison.course("stock button", _STOCK_PRESSES)) / _STOCK_PRESSES * _CLASS
    yield against("formgrader's Autograde button, 200 times", ours, theirs, 10, "nbgrader, scaled")


def _in_a_graded_class(comparison: _Comparison) -> Iterator[Row]:
    root = comparison.course("large", _LARGE_CLASS)
    timed(root, "gradelab", "grade", ORDINARY)
    times = []
    for number in range(RUNS):
        courses.resubmit(root, number)
        times.append(timed(root, "gradelab", "grade", ORDINARY).seconds)
    work, peer = "one resubmission in a class of 300", "nbgrader for each further notebook"
    yield against(work, statistics.median(times), comparison.each_further, 1, peer)
    importing = median(root, "python", "-c", "import nbgrader")
    for command, *arguments in (
        ("export", ORDINARY),
        ("report", ORDINARY),
        ("status",),
        ("explain", ORDINARY, "s00003"),
    ):
        seconds = median(root, "gradelab", command, *arguments)
        yield against(f"`{command}`, 300 students", seconds, importing, 1, "`import nbgrader`")
