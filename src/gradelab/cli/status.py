"""Where the term stands."""

from datetime import UTC
from typing import TYPE_CHECKING

from gradelab.cli.common import finish, open_course, printable
from gradelab.cli.lists import ShowAll, aligned, some_lines, some_names

if TYPE_CHECKING:
    from datetime import tzinfo

    from gradelab.teaching.progress import Progress


def status(show_all: ShowAll = False) -> None:
    """Say where each assignment stands, and what to do next."""
    course = open_course()
    from gradelab.course.timestamps import zone_named
    from gradelab.gradebook.rules_file import read_rules
    from gradelab.teaching.progress import Concern, Step, course_progress

    if not (term := course_progress(course)):
        print("The course has no assignment yet. Next: gradelab new NAME")
        return
    zone = zone_named(str(read_rules(course).get("timezone", ""))) or UTC
    rows = [["assignment", f"due ({zone})", "next", "students"]]
    rows += [[p.name, _due(p, zone), p.step, _students(p)] for p in term]
    print(f"{aligned(rows)}\n")
    lines = [(Step.MEND, f"{p.name}: {p.error}") for p in term if p.error]
    for progress in term:
        for concern in Concern:
            # Grading mends all that is stale at once, so the table's count says enough.
            names = [each.student for each in progress.attention if each.concern is concern]
            if names and (show_all or concern is not Concern.STALE):
                listed = some_names(names, show_all)
                lines.append((Step.LOOK, f"{progress.name}, {concern}: {listed}"))
    for line in some_lines(lines, show_all):
        print(line)
    print(_next(term))
    finish(any(progress.error for progress in term))


def _due(progress: "Progress", zone: "tzinfo") -> str:
    if not progress.due:
        return ""
    return f"{progress.due.replace(tzinfo=UTC).astimezone(zone):%Y-%m-%d %H:%M}"


def _students(progress: "Progress") -> str:
    counts: dict[str, int] = {}
    if progress.handed_in:
        counts = dict(sorted(progress.counts.items(), key=lambda count: count[0] != "graded"))
        counts |= {"missing": progress.missing, "not handed in yet": progress.not_due}
        counts |= {"late": progress.late, "excused": progress.excused}
    counts["to collect"] = len(progress.uncollected)
    return ", ".join(f"{count} {word}" for word, count in counts.items() if count)


def _next(term: list["Progress"]) -> str:
    from gradelab.teaching.progress import Step

    # Work that has come in goes before the release of the next assignment.
    with_command = sorted((p for p in term if p.command), key=lambda p: p.step is Step.RELEASE)
    if any(progress.error for progress in term):
        return "Next: mend that, and run this again."
    if with_command:
        return printable(f"Next: {with_command[0].command}")
    if any(progress.step is Step.WAIT for progress in term):
        return "Nothing to do until more work comes in. For the totals so far: gradelab export"
    return "Next: gradelab export"
