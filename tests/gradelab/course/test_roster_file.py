"""New lines in people.toml, however the instructor has laid it out."""

import pytest
from tomlkit.container import Container

from gradelab.course.roster import People, Student, parse_people
from gradelab.course.roster_file import rewritten

NEW = {"zoe": Student('Zoë "Z" \\ Z', ("7",)), "b.c@d": Student(), "bo": Student(dropped=True)}


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[students]\nada = {}",
        "[students]\n  ada = {} # Hers.\n\n# Pairs.\n[groups.ps1]\nold = ['ada']\n",
        "[students]\r\nada = {}\r\n",
        "[students.ada]\nname = 'Ada' # Hers.\n",
        "[students.ada]\n[groups.ps1]\nold = ['ada']\n[students.al]\n",
        "students.ada = {}\n",
        "students.ada = {}\nstudents.al = {}\n",
        "students = {ada = {}}\ngroups = {ps1 = {old = ['ada']}}\n",
    ],
)
def test_joiners_come_in_order_and_comments_stay(text):
    before = parse_people(text)
    groups = before.group_tables.get("ps1", {}) | {"Pair 1": ("zoe", "b.c@d"), "2": ("bo",)}
    after = People(before.students | NEW, {"ps1": groups})
    written = rewritten(text, before, after)
    assert not parse_people(written).differs_from(after)
    assert [student for student in parse_people(written).students if student in NEW] == list(NEW)
    assert all(line in written for line in text.splitlines() if "#" in line)


def test_a_large_class_is_not_inserted_one_by_one(monkeypatch):
    sizes, append = [], Container.append

    def noting(self, *arguments, **options):
        sizes.append(len(self.body))
        return append(self, *arguments, **options)

    monkeypatch.setattr(Container, "append", noting)
    students = {f"s{number}": Student("A name") for number in range(300)}
    after = People(students, {"ps1": {f"of {student}": (student,) for student in students}})
    assert not parse_people(rewritten("", People({}, {}), after)).differs_from(after)
    assert max(sizes) < 10
