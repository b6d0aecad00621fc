"""Find a student's modules among their files, although an upload may rename or move one."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from gradelab.errors import Unreadable
from gradelab.grading.spec import GradingSpec
from gradelab.model.feedback import Damage, Feedback, Note
from gradelab.model.limits import MEGABYTE
from gradelab.notebooks.modules import module_text, path_among

# Canvas makes layers-1.py of a second upload; browsers make "layers (1).py" and layers.py.txt.
_RENAMED = r"(?i){stem}(?:[-_ ]?\(?(\d{{1,6}})\)?)?\.py(?:\.txt)?"


@dataclass
class OwnModules:
    files: dict[str, bytes] = field(default_factory=dict)
    """By the paths that they were released under."""
    is_attempted: bool = False
    notes: list[Feedback] = field(default_factory=list)
    review_flags: list[Feedback] = field(default_factory=list)


def find_modules(
    spec: GradingSpec, beside: Mapping[str, bytes], everywhere: Mapping[str, bytes]
) -> OwnModules:
    """`beside` are the files beside the notebook, where a module under its own name comes first."""
    found = OwnModules()
    for path, stub in spec.module_stubs.items():
        copies = {path: beside[path]} if path in beside else {}
        copies |= _other_copies(spec, path, everywhere)
        attempts = [name for name in copies if module_text(copies[name]).split() != stub.split()]
        if not (name := next(iter(attempts or copies), "")):
            continue
        limit = spec.limits.code_mb
        if len(copies[name]) > limit * MEGABYTE:
            raise Unreadable(Damage.TOO_MUCH_CODE.filled(file=name, most=f"{limit:g}"))
        found.files[path] = copies[name]
        found.is_attempted |= bool(attempts)
        if name != path:
            found.notes.append(Note.GRADED_AS.filled(file=name, expected=path))
        if rivals := [other for other in attempts if copies[other] != copies[name]]:
            flag = Note.OTHER_ANSWERS.filled(file=name, others=rivals)
            found.review_flags.append(flag)
    return found


def _other_copies(spec: GradingSpec, path: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The likeliest first: in the right folder, and then from the latest upload."""
    own = PurePosixPath(path)
    pattern = re.compile(_RENAMED.format(stem=re.escape(own.stem)))
    ranks = {}
    for name in files:
        found = pattern.fullmatch(PurePosixPath(name).name)
        if found and name != path and path_among(spec.support, name) in ("", path):
            is_in_folder = PurePosixPath(name).parent.name == own.parent.name
            ranks[name] = (is_in_folder, int(found[1] or 0))
    return {name: files[name] for name in sorted(ranks, key=ranks.__getitem__, reverse=True)}
