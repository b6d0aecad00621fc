"""A platform's download of 10,000 large notebooks, collected and graded, against one of 1,000."""

import base64
import json
import random
import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import courses
from benchmarks.courses import ORDINARY, PS04
from benchmarks.rows import Row, against
from benchmarks.timing import timed
from gradelab.demo.classroom import Classroom

_SMALL, _LARGE = 1000, 10_000
_PICTURE_BYTES = 110_000
_COMMANDS = (("collect", "canvas.zip"), ("grade",))


def rows(scratch: Path) -> Iterator[Row]:
    classroom = Classroom(courses.gradelab_course(scratch / "answers", PS04))
    runs = {}
    for count in (_SMALL, _LARGE):
        root = courses.ordinary_course(scratch / str(count), classroom, count)
        _as_download(root)
        for command, *more in _COMMANDS:
            run = timed(root, "gradelab", command, ORDINARY, *more, watch_memory=True)
            runs[command, count] = run
    gigabytes = (root / "canvas.zip").stat().st_size / 1e9
    for command, *_ in _COMMANDS:
        small, large = runs[command, _SMALL], runs[command, _LARGE]
        work = f"`{command}`, each of 10,000 in a download of {gigabytes:.1f} GB"
        yield against(work, large.seconds / _LARGE, small.seconds / _SMALL, 1, "each of 1,000")
        yield "its peak memory, all processes", f"{large.peak_mb:.0f} MB", "", "", "under 500 MB"


def _as_download(root: Path) -> None:
    """Moves the submissions into a zip, each with a picture in its first cell's output."""
    chance = random.Random(0)
    with zipfile.ZipFile(root / "canvas.zip", "w") as archive:
        for number, path in enumerate(sorted(root.glob("submitted/*/*/*.ipynb"))):
            notebook = json.loads(path.read_bytes())
            picture = {"image/png": base64.b64encode(chance.randbytes(_PICTURE_BYTES)).decode()}
            output = {"output_type": "display_data", "data": picture, "metadata": {}}
            notebook["cells"][0]["outputs"] = [output]
            archive.writestr(courses.canvas_name(number, path.name), json.dumps(notebook))
    shutil.rmtree(root / "submitted")
