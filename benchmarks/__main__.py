"""Print the table of docs/performance.md."""

import argparse
import tempfile
from functools import partial
from pathlib import Path

from benchmarks import check_cell, commands, lessons, marking, ordinary, scale, similar, tables
from benchmarks.rows import HEADINGS, as_markdown

PARTS = {
    "nbgrader": ordinary.rows,
    "lessons": lessons.rows,
    "scale": scale.rows,
    "commands": commands.rows,
    "check": check_cell.rows,
    "tables": tables.rows,
    "marking": marking.rows,
    "similar": similar.rows,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", action="append", choices=PARTS, help="run just this part")
    parser.add_argument(
        "--sample", type=int, default=30, help="submissions given to stock nbgrader"
    )
    options = parser.parse_args()
    if not 2 <= options.sample <= 200:
        parser.error("--sample must be from 2 to 200")
    parts = PARTS | {"nbgrader": partial(ordinary.rows, sample=options.sample)}
    print(f"{as_markdown(HEADINGS)}\n{'|---' * len(HEADINGS)}|")
    for part in options.only or parts:
        with tempfile.TemporaryDirectory(prefix="gradelab-benchmark-") as scratch:
            for row in parts[part](Path(scratch).resolve()):
                print(as_markdown(row), flush=True)


main()
