"""Release, collect and return work through the course's nbgrader exchange."""

import os
import shutil
import tempfile
from datetime import datetime
from pathlib import Path
from typing import Any

from nbgrader.exchange.default import ExchangeCollect
from nbgrader.utils import ignore_patterns

from gradelab.course.timestamps import instant


class Collect(ExchangeCollect):  # type: ignore[misc]
    """nbgrader's own would follow a student's link to the solutions, with the instructor's rights,
    and would stop at the first submission that it cannot copy."""

    src_records: list[dict[str, Any]]

    def _path_to_record(self, path: str) -> dict[str, Any]:
        name = os.path.basename(path)
        student, _, rest = name.partition(f"+{self.coursedir.assignment_id}+")
        try:
            time = instant(rest.rpartition("+")[0] or rest, [self.timezone])
        except ValueError:
            time = datetime.min
        return {"username": student, "filename": name, "timestamp": time}

    def copy_files(self) -> None:
        for record in self.src_records:
            self.src_records = [record]
            try:
                super().copy_files()
            except Exception as error:
                self.log.error(f"The work of {record['username']} was not collected: {error}")

    def do_copy(self, src: str, dest: str, log: object = None) -> None:
        unwanted = ignore_patterns(self.coursedir.ignore, self.coursedir.include)

        def ignored(folder: str, names: list[str]) -> list[str]:
            return [*unwanted(folder, names), *(n for n in names if not _is_plain(Path(folder, n)))]

        if not _is_plain(Path(src)):
            raise OSError("it is a link")
        with tempfile.TemporaryDirectory(dir=Path(dest).parent, prefix=".") as draft:
            Path(shutil.copytree(src, Path(draft, "copy"), symlinks=True, ignore=ignored)).rename(
                dest
            )


def _is_plain(path: Path) -> bool:
    return not path.is_symlink() and (path.is_file() or path.is_dir())
