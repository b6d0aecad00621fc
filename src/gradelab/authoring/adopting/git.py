"""What adopting asks of git: a copy of a repository, and a three-way merge of lines."""

import subprocess
import tempfile
from pathlib import Path

from gradelab.errors import GradelabError
from gradelab.folders import write_files


def clone(url: str, folder: Path) -> bool:
    """git's own questions and complaints go to the terminal."""
    options = ["--quiet", "--depth=1", "--no-local", "--config=core.autocrlf=false"]
    return _git("clone", *options, "--", url, str(folder)).returncode == 0


def merge_lines(base: bytes, favoured: bytes, other: bytes) -> tuple[bytes, bool]:
    """The merged text, with the favoured lines where both sides changed; and whether any did."""
    with tempfile.TemporaryDirectory(prefix="gradelab-") as folder:
        versions = {"favoured": favoured, "base": base, "other": other}
        write_files(Path(folder), versions)
        merged = _git("-C", folder, "merge-file", "--stdout", "--quiet", *versions)
        if merged.returncode == 0:
            return merged.stdout, False
        settled = _git("-C", folder, "merge-file", "--stdout", "--ours", *versions)
        return (settled.stdout if settled.returncode == 0 else favoured), True


def _git(*arguments: str) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(["git", *arguments], stdout=subprocess.PIPE, check=False)
    except FileNotFoundError as error:
        raise GradelabError("This needs git, which is not on the PATH. Install it.") from error
