"""Solution, hidden-test and mark-scheme regions in files that nbgrader would copy as they are."""

import fnmatch
import glob
import re
from collections.abc import Mapping, Sequence

from gradelab.course.layout import Course
from gradelab.course.settings import Region


def marker_in(content: bytes, regions: Sequence[Region]) -> str:
    """A marker that the file holds, also in UTF-16 or loosely typed. Empty if there is none."""
    text = content.replace(b"\0", b"")
    for marker in (marker for region in regions for marker in (region.begin, region.end)):
        loose = rb"(?i)#[ \t]*%s(?![ \t]*\w)" % rb"[ \t_]+".join(map(re.escape, marker.split()))
        if re.search(rb"%s(?!\w)" % re.escape(marker), text) or re.search(loose, text):
            return marker.decode()
    return ""


def without_regions(course: Course, name: str, content: bytes) -> bytes:
    """As nbgrader strips a cell. Where markers do not pair up, the file comes back as it was."""
    if b"\0" in content:
        return content
    regions = course.settings.regions
    stub = course.settings.code_stub if name.endswith(".py") else course.settings.text_stub
    kept: list[bytes] = []
    inside: Region | None = None
    for line in content.splitlines(keepends=True):
        opened = next((region for region in regions if region.begin in line), None)
        if inside and opened:
            return content
        if inside:
            inside = None if inside.end in line else inside
        elif opened:
            inside = opened
            indent, ending = line[: -len(line.lstrip())], line[len(line.rstrip(b"\r\n")) :]
            if opened.is_solution:
                kept += [indent + text + ending for text in stub.encode().splitlines()]
        else:
            kept.append(line)
    return content if inside else b"".join(kept)


def solution_spans(course: Course, text: str) -> list[slice]:
    """The lines of each solution region, with its markers."""
    regions = [region for region in course.settings.regions if region.is_solution]
    spans, start = [], None
    for number, line in enumerate(text.encode().split(b"\n")):
        if start is None and any(region.begin in line for region in regions):
            start = number
        elif start is not None and any(region.end in line for region in regions):
            spans.append(slice(start, number + 1))
            start = None
    return spans


def with_solutions(course: Course, name: str, text: str) -> bytes:
    """For after the deadline: the answers without their markers, and no other region."""
    markers = {n for span in solution_spans(course, text) for n in (span.start, span.stop - 1)}
    lines = (line for number, line in enumerate(text.split("\n")) if number not in markers)
    return without_regions(course, name, "\n".join(lines).encode())


def is_listed_as_editable(course: Course, assignment: str, name: str) -> bool:
    """As in nbgrader, an entry may also be a pattern for a file or folder at any depth."""
    listed = _listed(course, assignment)
    return name in listed or any(fnmatch.filter(name.split("/"), pattern) for pattern in listed)


def _listed(course: Course, assignment: str) -> list[str]:
    return list(course.settings.exclude_overwriting.get(assignment, ()))


def editable_files(course: Course, assignment: str, source: Mapping[str, bytes]) -> tuple[str, ...]:
    """The support files that students fill in, so that the instructor's copy is an answer."""
    regions = [region for region in course.settings.regions if region.is_solution]

    def was_stripped_by_hand(name: str) -> bool:
        released = course.path("release", assignment) / name
        return (
            any(region.begin in source[name] for region in regions)
            and released.is_file()
            and not marker_in(released.read_bytes(), regions)
        )

    found = [
        name
        for name in source
        if is_listed_as_editable(course, assignment, name) or was_stripped_by_hand(name)
    ]
    parts = {part for name in source for part in name.split("/")}
    listed = _listed(course, assignment)
    # A listed name that source/ lacks is a file that students write from nothing.
    new = [name for name in listed if name not in parts and not glob.has_magic(name)]
    return tuple(dict.fromkeys([*found, *new]))
