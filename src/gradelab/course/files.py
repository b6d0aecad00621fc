"""Read folders as data, and write them so that a kill leaves the old or the new, never half."""

import contextlib
import fnmatch
import functools
import hashlib
import os
import re
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from gradelab.errors import Unreadable
from gradelab.folders import LITTER, walk, write_files, write_making_folders
from gradelab.model.feedback import Damage
from gradelab.model.limits import MEGABYTE, Limits

Ignored = Callable[[str, list[str]], Iterable[str]]
"""As for `shutil.copytree`: given a folder and the names in it, those to leave out."""


def read_folder(
    folder: Path,
    ignored: Sequence[str],
    limits: Limits | None = None,
    wanted: Callable[[str], bool] = lambda name: True,
) -> dict[str, bytes]:
    """The files by relative name. With `limits` they are a student's: no link is followed."""
    litter = _any_of(*LITTER, ".*_cache", *ignored)
    follow_links = limits is None

    def keep(name: str, entry: os.DirEntry[str]) -> bool:
        if litter.match(entry.name):
            return False
        if not entry.is_dir(follow_symlinks=follow_links):
            return entry.is_file(follow_symlinks=follow_links)
        if limits and name.count("/") >= limits.folder_depth:
            raise Unreadable(Damage.TOO_DEEP.filled(most=limits.folder_depth))
        return not os.path.lexists(os.path.join(entry.path, "pyvenv.cfg"))

    found, size = {}, 0
    for name, entry in walk(folder, keep, follow_links=follow_links):
        found[name], size = entry.path, size + entry.stat().st_size
        if limits and len(found) > limits.files:
            raise Unreadable(Damage.TOO_MANY_FILES.filled(most=limits.files))
        if limits and size > limits.submission_mb * MEGABYTE:
            raise Unreadable(Damage.TOO_LARGE.filled(most=f"{limits.submission_mb:g}"))
    return {name: read_file(found[name]) for name in sorted(found) if wanted(name)}


def read_file(path: str | Path) -> bytes:
    """Quicker than `Path.read_bytes`, which shows in a class of thousands."""
    with open(path, "rb", buffering=0) as file:
        return file.readall()


@functools.cache
def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, patterns)))


def write_file(path: Path, content: bytes) -> None:
    draft = os.path.join(os.path.dirname(path), f".{secrets.token_hex(16)}.part")
    try:
        write_making_folders(draft, content)
        os.replace(draft, path)
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(draft)
        raise


def replace_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    with replacing(folder) as draft:
        write_files(draft, files)


@contextlib.contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """An empty folder, which takes this one's place once it is filled."""
    draft, old = (folder.with_name(f".{folder.name}.{suffix}") for suffix in ("part", "old"))
    try:
        draft.mkdir(parents=True)
    except FileExistsError:  # Left by a run that was killed.
        shutil.rmtree(draft)
        draft.mkdir()
    try:
        yield draft
    except BaseException:
        shutil.rmtree(draft, ignore_errors=True)
        raise
    if folder.is_symlink():
        folder.unlink()
    if folder.exists():
        shutil.rmtree(old, ignore_errors=True)
        folder.rename(old)
    draft.rename(folder)
    shutil.rmtree(old, ignore_errors=True)


def list_files(folder: Path, ignored: Ignored = lambda folder, names: ()) -> dict[str, Path]:
    """Every file and link by relative name, litter too. No link is followed."""

    def keep(_: str, entry: os.DirEntry[str]) -> bool:
        return entry.name not in ignored(os.path.dirname(entry.path), [entry.name])

    entries = walk(folder, keep, follow_links=False)
    return {name: Path(e.path) for name, e in entries if e.is_symlink() or e.is_file()}


def copy_files(files: Mapping[str, Path], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for name, path in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / name, follow_symlinks=False)


def digest_on_disk(files: Mapping[str, Path]) -> str:
    """What `digest` gives for these files' contents, without holding any in memory."""
    hashed = hashlib.sha256()
    for name, path in sorted(files.items()):
        hashed.update(f"{name!a} {path.lstat().st_size} ".encode())
        if path.is_symlink():
            hashed.update(bytes(path.readlink()))
            continue
        with path.open("rb") as file:
            while chunk := file.read(MEGABYTE):
                hashed.update(chunk)
    return hashed.hexdigest()[:32]
