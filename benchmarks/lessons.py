"""Each assignment of the course, against a stock kernel that runs its solved notebook."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks import courses
from benchmarks.rows import Row, against
from benchmarks.timing import median_afresh, timed
from gradelab.course.layout import Course
from gradelab.folders import write_files

_CLASS, _KERNEL_RUNS = 100, 5


def rows(scratch: Path) -> Iterator[Row]:
    script = Path(__file__).with_name("stock_kernel.py")
    for name in Course.open(courses.REPOSITORY).assignments():
        root, solved = scratch / name, scratch / "solved" / name
        release = courses.gradelab_course(root, name)
        courses.fill(root, release, _CLASS)
        write_files(solved, release.solved_files)
        kernel = timed(solved, "python", script, f"{name}.ipynb", _KERNEL_RUNS)
        theirs = float(kernel.output.split()[-1]) * _CLASS
        ours = median_afresh(root, "gradelab", "grade", name)
        yield against(f"`{name}`, {_CLASS}", ours, theirs, 20, "stock kernels")
