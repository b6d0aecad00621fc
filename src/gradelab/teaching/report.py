"""Write the page on how the class did."""

from pathlib import Path

from gradelab.course.files import write_file
from gradelab.model.grades import StudentGrade
from gradelab.reports.class_report import class_report
from gradelab.teaching.assignment import LoadedAssignment
from gradelab.teaching.grades import with_todays_hints


def write_report(
    assignment: LoadedAssignment, grades: list[StudentGrade], output: Path | None = None
) -> Path:
    spec, grades = assignment.spec, with_todays_hints(assignment, grades)
    output = output or assignment.course.root / "reports" / f"{assignment.name}.html"
    write_file(output, class_report(spec, grades, assignment.store.answers))
    return output
