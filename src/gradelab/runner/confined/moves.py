"""Move files between folders by copying, where Landlock's first version forbids renaming them."""

import errno
import functools
import os
import shutil
import stat
import uuid
from collections.abc import Callable
from typing import Any

_rename = os.rename


def move_by_copying() -> None:
    """For the student's own process, so it can do nothing that the sandbox does not allow."""
    os.rename = _or_else(os.rename, _move)
    os.replace = _or_else(os.replace, _move)
    os.link = _or_else(os.link, _copy)


def _or_else(call: Callable[..., None], instead: Callable[[str, str], None]) -> Any:
    @functools.wraps(call)
    def attempt(src: Any, dst: Any, **options: Any) -> None:
        try:
            return call(src, dst, **options)
        except OSError as error:
            is_relative = any(options.get(f"{end}_dir_fd") for end in ("src", "dst"))
            if error.errno != errno.EXDEV or is_relative or not _is_ours(src):
                raise
        return instead(os.fsdecode(src), os.fsdecode(dst))

    return attempt


def _is_ours(path: Any) -> bool:
    folder = os.path.realpath(os.path.dirname(os.fsdecode(path)))
    return f"{folder}/".startswith(f"{os.environ['TMPDIR']}/")


def _move(source: str, target: str) -> None:
    # Renaming within one folder works, and has all the rules about what may be replaced.
    draft = os.path.join(os.path.dirname(target.rstrip("/")), f".{uuid.uuid4().hex}")
    try:
        _copy(source, draft)
        _rename(draft, target)
    except OSError:
        if os.path.lexists(draft):
            _remove(draft)
        raise
    _remove(source)


def _copy(source: str, target: str) -> None:
    mode = os.lstat(source).st_mode
    if stat.S_ISLNK(mode):
        os.symlink(os.readlink(source), target)
    elif stat.S_ISDIR(mode):
        shutil.copytree(source, target, symlinks=True, copy_function=_copy)
    else:
        os.close(os.open(target, os.O_CREAT | os.O_EXCL, stat.S_IMODE(mode) | stat.S_IWUSR))
        shutil.copyfile(source, target)


def _remove(path: str) -> None:
    if stat.S_ISDIR(os.lstat(path).st_mode):
        shutil.rmtree(path)
    else:
        os.unlink(path)
