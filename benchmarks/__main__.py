"""Print the table of docs/performance.md."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.rows import HEADINGS, PARTS


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--only", action="append", choices=PARTS, help="run just this part")
    parser.add_argument(
        "--sample", type=int, default=200, help="submissions given to stock nbgrader"
    )
    options = parser.parse_args()
    if not 1 <= options.sample <= 200:
        parser.error("--sample must be from 1 to 200")
    print(f"| {' | '.join(HEADINGS)} |\n{'|---' * len(HEADINGS)}|")
    for part in options.only or PARTS:
        with tempfile.TemporaryDirectory(prefix="gradelab-benchmark-") as scratch:
            for row in PARTS[part](Path(scratch).resolve(), options.sample):
                print(f"| {' | '.join(row)} |", flush=True)


main()
