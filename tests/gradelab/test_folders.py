import os
import sys

from gradelab.course.files import list_files
from gradelab.folders import walk, write_files


def test_a_walk_goes_in_order_and_leaves_out_whole_folders(tmp_path):
    write_files(tmp_path, dict.fromkeys(["c", "b/z", "b/a/x", "out/y", "a"], b""))
    found = walk(tmp_path, lambda name, _: name != "out", follow_links=False)
    assert [name for name, _ in found] == ["a", "b/a/x", "b/z", "c"]


def test_folders_nested_deeper_than_python_can_recurse_are_listed(tmp_path):
    name = "a/" * sys.getrecursionlimit()
    folders = [f"{tmp_path}/{name[:end]}" for end in range(2, len(name) + 1, 2)]
    for folder in folders:
        os.mkdir(folder)
    (file := tmp_path / name / "file").touch()
    try:
        assert list(list_files(tmp_path)) == [f"{name}file"]
    finally:  # pytest's own removal recurses.
        file.unlink()
        for folder in reversed(folders):
            os.rmdir(folder)
