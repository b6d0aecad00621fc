"""Collect from nbgrader's own exchange, keeping every attempt."""

from datetime import datetime
from pathlib import Path

from nbgrader.exchange.default import ExchangeCollect
from nbgrader.utils import check_mode, ignore_patterns

from gradelab.course.layout import Course
from gradelab.errors import GradelabError
from gradelab.gradebook.database import open_gradebook
from gradelab.gradebook.deadlines import Deadline
from gradelab.gradebook.store import Store
from gradelab.teaching.collect_exchange import collect_inbound
from gradelab.teaching.intake import Event, Intake


class KeepingCollect(ExchangeCollect):  # type: ignore[misc]
    """nbgrader's own deletes the earlier attempt, believes a folder's name, follows a student's
    link with the instructor's rights, and stops at the first submission that it cannot copy."""

    def init_src(self) -> None:
        if not self.coursedir.course_id:
            self.fail("No course id specified. Re-run with --course flag.")
        self.inbound_path = Path(self.root, self.coursedir.course_id, "inbound")
        if not self.inbound_path.is_dir():
            self.fail(f"Course not found: {self.inbound_path}")
        if not check_mode(self.inbound_path, read=True, execute=True):
            self.fail(f"You may not read {self.inbound_path}")

    def copy_files(self) -> None:
        try:
            intake = self.collect(
                Course(Path(self.coursedir.root).resolve(), self.coursedir.config)
            )
        except GradelabError as error:
            self.fail(str(error))
        for notice in intake.notices:
            self.log.warning("%s", notice.text)
        self.log.info(f"{intake.students} submissions, {intake.changed} new or changed.")
        if skipped := [n for n in intake.notices if n.event == Event.NOT_COLLECTED]:
            self.fail(f"Not collected: {len(skipped)}, as listed above. The rest is collected.")

    def collect(self, course: Course) -> Intake:
        directory = self.coursedir
        store = Store(course, directory.assignment_id)
        intake = Intake(store.history, update=self.update)
        if self.before_duedate:
            deadline = Deadline.load(course, directory.assignment_id)
            due = deadline.due or _due_in_gradebook(course, directory.assignment_id)
            intake.update = True
            intake.cutoff = lambda student: deadline.extensions.get(student, due)
        with course.shared_with_group(), store.locked():
            collect_inbound(
                intake,
                self.inbound_path,
                ignore_patterns(directory.ignore, directory.include),
                only=directory.student_id or "*",
                check_owner=self.check_owner,
            )
        return intake


def _due_in_gradebook(course: Course, name: str) -> datetime | None:
    with open_gradebook(course) as gradebook:
        return next((each.duedate for each in gradebook.assignments if each.name == name), None)
