"""Pack feedback pages under the names that a platform's bulk upload expects."""

import io
import zipfile
from collections.abc import Iterable

from gradelab.archive import Refused, inside
from gradelab.errors import GradelabError
from gradelab.platforms.people import Person
from gradelab.platforms.unpack import Tree


def feedback_zip(pages: Iterable[tuple[str, Person | None, str, bytes]]) -> bytes:
    """Each page is (student, person, file name, content)."""
    tree = Tree[bytes]()
    for student, person, name, content in pages:
        prefix = person.upload_prefix if person and person.upload_prefix else f"{student}/"
        try:
            tree.add(inside(prefix + name), content)
        except Refused as cause:
            raise GradelabError(
                f"Cannot pack the feedback for {student}: {cause}. "
                "Check that this student was collected once, under one id."
            ) from cause
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in tree.files.items():
            archive.writestr(name, content)
    return packed.getvalue()
