"""Class lists as the platforms write them, and the command that reads them."""

import tomllib

from tests.helpers.commands import command

CANVAS_HEADER = "Student,ID,SIS User ID,SIS Login ID,Section,ps01 (7)\n    Points Possible,,,,,4\n"
CANVAS = CANVAS_HEADER + (
    '"Example, Ada",1000,0041,ada,A,\n"Sample, Ben",1001,0042,ben,A,\n"Case, Cy",1002,0043,cy,A,\n'
)
MOODLE_HEADER = "Identifier,Full name,Email address,Status,Grade,Maximum Grade\n"


def worksheet(*rows):
    """Each row is a participant's number, name and mailbox."""
    lines = (f"Participant {n},{name},{box}@uni.example,,,4.00\n" for n, name, box in rows)
    return MOODLE_HEADER + "".join(lines)


def saved(root, text):
    (root.parent / "list.csv").write_text(text, encoding="utf-8")
    return root.parent / "list.csv"


def roster(root, text, *options, status=0):
    done = command(root, "roster", saved(root, text), *options, status=status)
    return done.stdout + done.stderr


def students(root):
    return tomllib.loads((root / "people.toml").read_text(encoding="utf-8"))["students"]


def folders(root):
    return sorted(path.name for path in (root / "submitted").iterdir())
