"""How long a student waits for `check`, in a real kernel, on each of the wrong answers."""

import contextlib
import json
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.courses import WRONG_ANSWERS
from benchmarks.diagnosis import release_of
from benchmarks.rows import Row, alone
from gradelab.folders import write_files
from gradelab.notebooks.read import read_notebook
from tests.helpers.kernel import Kernel


def rows(scratch: Path) -> Iterator[Row]:
    failed, passed = seconds(scratch)
    yield alone(f"a failed `check`, median of {len(failed)}", statistics.median(failed), under=1)
    yield alone("the slowest of them", max(failed), under=3)
    yield alone(f"a passing one, median of {len(passed)}", statistics.median(passed))


def seconds(scratch: Path, folder: Path = WRONG_ANSWERS) -> tuple[list[float], list[float]]:
    """Of the checks that fail, and of those that pass once the answer is put right."""
    cases = json.loads((folder / "wrong_answers.json").read_bytes())
    failed: list[float] = []
    passed: list[float] = []
    for name in sorted({case["assignment"] for case in cases}):
        release = release_of(name, folder, scratch)
        write_files(scratch / "home" / name, release.solved_files)
        cells = read_notebook(name, release.notebooks[0].solved)
        right = {cell.grade_id: cell.source for cell in cells if cell.is_answer}
        with contextlib.closing(Kernel(scratch / "home" / name)) as kernel:
            for cell in cells:
                if cell.kind == "code" and not cell.source.startswith("%%needs"):
                    kernel.run(cell.source)
            for case in (case for case in cases if case["assignment"] == name):
                for source in (case["source"], right[case["exercise"]]):
                    kernel.run(source)
                    started = time.perf_counter()
                    shown = kernel.run(f"check({case['exercise']!r})")
                    (failed if "not yet" in shown else passed).append(time.perf_counter() - started)
    return failed, passed
