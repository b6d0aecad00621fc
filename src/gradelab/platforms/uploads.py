"""Pack feedback pages under the names that a platform's bulk upload expects."""

import io
import zipfile
from collections.abc import Iterable

from gradelab.archive import Refused, inside
from gradelab.course.roster import People
from gradelab.errors import GradelabError
from gradelab.platforms.identities import platforms_of
from gradelab.platforms.people import MOODLE, Person, moodle_upload_prefix, student_id
from gradelab.platforms.unpack import Tree


def participant(people: People, student: str, assignment: str) -> Person | None:
    """Moodle alone takes a page for someone who handed nothing in there, by their number."""
    known = people.students[student].ids if student in people.students else ()
    if not (own := platforms_of(known).get(assignment)):
        return None
    name, number = people.name(student), own.rpartition("_")[2]
    return Person(MOODLE, number, name, moodle_upload_prefix(name, number))


def feedback_zip(pages: Iterable[tuple[str, Person | None, str, bytes]]) -> bytes:
    """Each page is (student, person, file name, content)."""
    tree = Tree[bytes]()
    for student, person, name, content in pages:
        known_as = student_id(person) if person else student
        prefix = person.upload_prefix if person and person.upload_prefix else f"{known_as}/"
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
