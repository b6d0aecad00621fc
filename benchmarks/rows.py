"""The measurements. Each part yields rows of a Markdown table."""

import shutil
import statistics
import zipfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import check_cell, courses, similar, tables
from benchmarks.courses import ORDINARY, PS04, REPOSITORY
from benchmarks.marking import marking
from benchmarks.timing import timed
from gradelab.course.layout import Course
from gradelab.demo.classroom import Classroom
from gradelab.folders import write_files

Row = tuple[str, str, str, str, str]
HEADINGS: Row = ("work", "gradelab", "compared with", "result", "target")
_CLASS, _MOOC, _LESSON_CLASS, _KERNEL_RUNS = 200, 2000, 100, 5
_SMALL_CLASS, _LARGE_CLASS, _REPEATS = 30, 300, range(3)
_ENGINE = "gradelab.course.nbgrader.plugins.AutogradeExporter"


def _ratio(work: str, ours: float, theirs: float, target: float, note: str = "") -> Row:
    missed = " **missed**" * (theirs / ours < target)
    return (
        work,
        f"{ours:.2f} s",
        f"{theirs:.1f} s{note}",
        f"{theirs / ours:.1f}×{missed}",
        f"{target}×",
    )


def against_nbgrader(scratch: Path, sample: int) -> Iterator[Row]:
    release = courses.gradelab_course(scratch / "ps04", PS04)
    courses.fill(scratch / "ps04", release, _CLASS)
    mooc = courses.ordinary_course(scratch / "mooc", Classroom(release), _MOOC)
    stock = courses.copy_with_first(sample, mooc, scratch / "stock")
    each = timed(stock, "nbgrader", "autograde", ORDINARY).seconds / sample
    expected = courses.scores(stock)

    def graded(root: Path, *command: str) -> float:
        seconds = timed(root, *command or ("gradelab", "grade"), ORDINARY).seconds
        scores = courses.scores(root)
        if not scores or scores[: len(expected)] != expected[: len(scores)]:
            raise RuntimeError("The two graders gave different scores.")
        return seconds

    def against_stock(work: str, seconds: float, count: int, target: int) -> Row:
        return _ratio(work, seconds, each * count, target, scaled(count))

    def scaled(count: int) -> str:
        return "" if count == sample else f", scaled from {sample}"

    for count, target in ((_SMALL_CLASS, 20), (_CLASS, 70)):
        roots = [courses.copy_with_first(count, mooc, scratch / f"{count}-{n}") for n in _REPEATS]
        seconds = statistics.median(map(graded, roots))
        yield against_stock(f"an ordinary course, {count} submissions", seconds, count, target)
    ours, note = roots[0], scaled(_CLASS)
    engine = courses.copy_with_first(_CLASS, mooc, scratch / "engine")
    large = courses.copy_with_first(_LARGE_CLASS, mooc, scratch / "large")
    first = graded(mooc)
    yield against_stock("the same, 2,000", first, _MOOC, 120)
    with (engine / "nbgrader_config.py").open("a") as config:
        config.write(f"c.Autograde.exporter_class = {_ENGINE!r}\n")
    seconds = graded(engine, "nbgrader", "autograde")
    yield against_stock("`nbgrader autograde` on gradelab's engine, 200", seconds, _CLASS, 10)
    graded(large)
    yield from _in_a_graded_class(large, each)
    again = timed(mooc, "gradelab", "grade", ORDINARY)
    if "0 graded" not in again.output.splitlines()[-1][:8]:
        raise RuntimeError("Student code ran although nothing had changed.")
    yield _ratio("2,000 again, nothing changed", again.seconds, first, 10, ", the first run")
    seconds = timed(scratch / "ps04", "gradelab", "grade", PS04).seconds
    yield _ratio("`ps04_regularization`, all checks, 200", seconds, each * _CLASS, 30, note)
    theirs = timed(stock, "nbgrader", "generate_feedback", ORDINARY).seconds / sample * _CLASS
    yield _ratio(
        "feedback for 200", timed(ours, "gradelab", "feedback", ORDINARY).seconds, theirs, 5, note
    )
    root = scratch / "unforeseen"
    courses.fill_with_unforeseen(root, courses.gradelab_course(root, PS04), _CLASS)
    timed(root, "gradelab", "grade", PS04)
    seconds = timed(root, "gradelab", "feedback", PS04).seconds
    yield _ratio("the same for ps04, with a closer look at 100", seconds, theirs, 1, note)


def _in_a_graded_class(root: Path, one_notebook: float) -> Iterator[Row]:
    def median(*command: str) -> float:
        return statistics.median(timed(root, *command).seconds for _ in _REPEATS)

    times = []
    for number in _REPEATS:
        courses.resubmit(root, number)
        times.append(timed(root, "gradelab", "grade", ORDINARY).seconds)
    work, note = "one resubmission in a class of 300", ", one notebook in nbgrader"
    yield _ratio(work, statistics.median(times), one_notebook, 1, note)
    importing = median("python", "-c", "import nbgrader")
    for command, *arguments in (
        ("export", ORDINARY),
        ("report", ORDINARY),
        ("status",),
        ("explain", ORDINARY, "s00003"),
    ):
        seconds = median("gradelab", command, *arguments)
        yield _ratio(f"`{command}`, 300 students", seconds, importing, 1, ", `import nbgrader`")


def lessons(scratch: Path, sample: int) -> Iterator[Row]:
    for name in Course.open(REPOSITORY).assignments():
        root = scratch / name
        release = courses.gradelab_course(root, name)
        courses.fill(root, release, _LESSON_CLASS)
        write_files(root / "solved", {f"{name}/{n}": c for n, c in release.solved_files.items()})
        script = Path(__file__).with_name("stock_kernel.py")
        kernel = timed(root / "solved" / name, "python", script, f"{name}.ipynb", _KERNEL_RUNS)
        theirs = float(kernel.output.split()[-1]) * _LESSON_CLASS
        ours = timed(root, "gradelab", "grade", name).seconds
        yield _ratio(f"`{name}`, 100", ours, theirs, 20, f", scaled from {_KERNEL_RUNS} kernels")


def scale(scratch: Path, sample: int) -> Iterator[Row]:
    release = courses.gradelab_course(scratch / "answers", PS04)
    runs = {}
    for count in (1000, 10_000):
        root = courses.ordinary_course(scratch / str(count), Classroom(release), count)
        runs[count] = timed(root, "gradelab", "grade", ORDINARY, watch_memory=True)
    small, large = (run.seconds / count * 1000 for count, run in runs.items())
    change = f"{large / small - 1:+.0%}" + " **missed**" * (large > 1.2 * small)
    yield (
        "10,000: time for each",
        f"{large:.1f} ms",
        f"{small:.1f} ms at 1,000",
        change,
        "+20% at most",
    )
    peak = runs[10_000].peak_mb
    verdict = "met" if peak < 500 else "**missed**"
    yield "10,000: peak memory, all processes", f"{peak:.0f} MB", "", verdict, "under 500 MB"


def commands(scratch: Path, sample: int) -> Iterator[Row]:
    def row(work: str, *seconds: float) -> Row:
        return work, ", ".join(f"{value:.2f} s" for value in seconds), "", "", ""

    shown = timed(scratch, "gradelab", "--help", PYTHONPROFILEIMPORTTIME="1").output
    heavy = {line.split("|")[-1].strip() for line in shown.splitlines()} & {"nbgrader", "numpy"}
    seconds = timed(scratch, "gradelab", "--help").seconds
    yield (
        "`--help`",
        f"{seconds:.2f} s",
        "",
        f"imports {', '.join(heavy) or 'neither'}",
        "no nbgrader, no NumPy",
    )

    release = courses.gradelab_course(empty := scratch / "empty", PS04)
    write_files(scratch / "home", {f"{PS04}/{n}": c for n, c in release.solved_files.items()})
    home = scratch / "home" / PS04
    theirs = timed(home, "nbgrader", "validate", f"{PS04}.ipynb").seconds
    yield _ratio(
        "self-check with `pytest`",
        timed(home, "pytest").seconds,
        theirs,
        4,
        ", `nbgrader validate`",
    )

    whole = scratch / "whole"
    for folder in ("source", "solutions", "tests/assignments"):
        shutil.copytree(REPOSITORY / folder, whole / folder)
    shutil.copy(REPOSITORY / "nbgrader_config.py", whole)
    for command in ("build", "verify"):
        times = [timed(whole, "gradelab", command, *names).seconds for names in ([PS04], [])]
        yield row(f"`{command}`: one assignment, all thirteen", *times)

    classroom = Classroom(release)
    roots = [shutil.copytree(empty, scratch / f"class{size}") for size in (20, 1000)]
    for root, size in zip(roots, (20, 1000), strict=True):
        with zipfile.ZipFile(root / "canvas.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for number in range(size):
                [(name, notebook)] = courses.student_work(classroom, number).items()
                archive.writestr(f"student_{1000 + number}_7{number}_{name}", notebook)
    for command, *more in (
        ["collect", "canvas.zip"],
        ["grade"],
        ["feedback"],
        ["report"],
        ["export"],
    ):
        times = [timed(root, "gradelab", command, PS04, *more).seconds for root in roots]
        yield row(f"`{command}`: 20 submissions of ps04, 1,000", *times)
    courses.fill(empty, release, _CLASS)
    times = [
        timed(root, "nbgrader", "autograde", PS04, "--force").seconds for root in (roots[0], empty)
    ]
    yield row("`nbgrader autograde` on gradelab's engine: 20, 200", *times)


def check_cells(scratch: Path, sample: int) -> Iterator[Row]:
    failed, passed = check_cell.seconds(scratch)
    for work, seconds, most in (
        (f"a failed `check`, median of {len(failed)}", statistics.median(failed), 1),
        ("the slowest of them", max(failed), 3),
    ):
        yield work, f"{seconds:.2f} s", "", "met" if seconds < most else "**missed**", f"{most} s"
    yield (
        f"a passing one, median of {len(passed)}",
        f"{statistics.median(passed):.3f} s",
        "",
        "",
        "",
    )


def large_tables(scratch: Path, sample: int) -> Iterator[Row]:
    for name, table in tables.samples().items():
        ours, theirs = tables.seconds(table)
        ratio = f"{ours / theirs:.1f}× as long"
        yield (
            f"a {name} DataFrame of 100,000 rows crosses and is compared",
            f"{ours * 1000:.0f} ms",
            f"{theirs * 1000:.0f} ms, pickle and `assert_frame_equal`",
            ratio if ours < 5 * theirs else f"{ratio} **missed**",
            "under 5×",
        )


def similarity(scratch: Path, sample: int) -> Iterator[Row]:
    ours, grading = similar.seconds(scratch, _MOOC)
    yield _ratio("`similar`, 2,000 submissions of ps04", ours, grading, 1, ", grading them")


PARTS = {
    "nbgrader": against_nbgrader,
    "lessons": lessons,
    "scale": scale,
    "commands": commands,
    "check": check_cells,
    "tables": large_tables,
    "marking": marking,
    "similar": similarity,
}
