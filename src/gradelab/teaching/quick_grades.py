"""Each student's status and scores, for a look at a whole course within a second."""

from gradelab.course.fingerprint import fingerprint
from gradelab.course.specs import kept_spec
from gradelab.gradebook.credits import credited
from gradelab.gradebook.glance import glance
from gradelab.gradebook.reading import Reading
from gradelab.gradebook.updates import GradebookUpdate, add_handins
from gradelab.model.grades import StudentGrade
from gradelab.teaching.assignment import LoadedAssignment
from gradelab.teaching.grades import holding, with_the_rest


def quick_grades(reading: Reading, name: str) -> tuple[list[StudentGrade], list[GradebookUpdate]]:
    """As `read_grades`, without hints or a late plugin's penalties, and the work behind them."""
    course = reading.course
    groups = credited(course, name)
    # With no templates for the source as it is, nothing can have been graded by it.
    if not groups or not (spec := kept_spec(course, name)):
        return with_the_rest(reading, name, groups, []), []
    known = glance(course, name, groups, fingerprint(course, spec).inputs)
    updates = list(known.values())
    if unknown := [student for student in groups if student not in known]:
        loaded = LoadedAssignment(course, spec, dry_run=True)
        add_handins(loaded.store.history, others := holding(loaded, unknown))
        updates += others
    grades = reading.join(spec, updates, penalise=not course.settings.late_plugin)
    return with_the_rest(reading, name, groups, grades), updates
