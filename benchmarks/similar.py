"""How many disguised copies `gradelab similar` finds, and how fast.

`python -m benchmarks.similar [FOLDER]`. In the folder's *.txt, `=== ID` starts a
student, `=== ID copies OTHER | how` a copy, and `--- CELL` an answer to ps04_regularization.
With `copydetect` installed, it is run on the same class.
"""

import argparse
import json
import random
import re
import tempfile
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import combinations
from pathlib import Path

from benchmarks.courses import PS04, gradelab_course, submit
from benchmarks.rows import Row, against
from benchmarks.timing import timed
from gradelab.authoring.build import Release
from gradelab.demo.classroom import with_answers

CLASS = Path(__file__).parent / "similar_class"
Answers = dict[str, str]
Pair = frozenset[str]
_DOCSTRING = re.compile(r'^    """.*?"""\n', re.MULTILINE | re.DOTALL)


def read_class(folder: Path, stubs: Answers) -> tuple[dict[str, Answers], set[Pair]]:
    """Each student's answers, and the pairs of a copy and its original."""
    students, copies = {}, set()
    text = "\n".join(path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.txt")))
    for heading, body in _sections("===", text):
        student, *origin = heading.partition("|")[0].split()
        cells = _sections("---", body)
        students[student] = {cell: _with_docstring(cell, own, stubs[cell]) for cell, own in cells}
        if origin:
            copies.add(frozenset((student, origin[-1])))
    return students, copies


def _sections(mark: str, text: str) -> Iterator[tuple[str, str]]:
    _, *parts = re.split(rf"(?m)^{mark} (\w.*?) *$", text)
    return zip(parts[::2], (part.strip("\n") for part in parts[1::2]), strict=True)


def _with_docstring(name: str, answer: str, stub: str) -> str:
    """The writers left out the handout's, which students keep."""
    docstring = _DOCSTRING.search(stub)
    heading = re.search(rf'(?ms)^def {name}\([^"#]*?\)[^\n:]*:\n(?=    \S)', answer)
    if not docstring or not heading or answer[heading.end() :].lstrip().startswith(('"', "'")):
        return answer
    return answer[: heading.end()] + docstring[0] + answer[heading.end() :]


def hand_in(root: Path, release: Release, work: list[Answers]) -> None:
    for number, answers in enumerate(work):
        notebook = with_answers(release.notebooks[0].released, answers)
        submit(root, PS04, number, {f"{PS04}.ipynb": notebook})


def by_gradelab(root: Path, students: list[str]) -> set[Pair]:
    output = timed(root, "gradelab", "similar", PS04, "--json").output
    found = json.loads(next(line for line in output.splitlines() if line.startswith("[")))
    return {frozenset(students[int(s[1:])] for s in pair["students"]) for pair in found}


def by_copydetect(
    folder: Path, students: dict[str, Answers], stubs: Answers
) -> dict[Pair, tuple[float, float]]:
    """How much of each one's code is in the other's. The stubs are given as boilerplate."""
    from copydetect import CopyDetector

    detector = CopyDetector(silent=True)
    for name, answers in (students | {"stubs": {}}).items():
        code = (answers.get(cell, stub) for cell, stub in stubs.items() if "def " in stub)
        (path := folder / f"{name}.py").write_text("\n\n".join(code), encoding="utf-8")
        detector.add_file(str(path), "boilerplate" if name == "stubs" else "testref")
    detector.run()
    places = combinations(enumerate(students), 2)
    return {frozenset((a, b)): tuple(detector.similarity_matrix[i, j]) for (i, a), (j, b) in places}


def row(name: str, flagged: set[Pair], copies: set[Pair]) -> str:
    return f"| {name} | {len(flagged & copies)} of {len(copies)} | {len(flagged - copies)} |"


def copydetect_rows(shares: dict[Pair, tuple[float, float]], copies: set[Pair]) -> Iterator[str]:
    yield row("copydetect, default", {p for p, both in shares.items() if max(both) > 0.33}, copies)
    choices = [
        {pair for pair, both in shares.items() if share(both) >= share(shares[copy])}
        for share in (max, min)
        for copy in sorted(copies, key=sorted)
    ]
    best = max(choices, key=lambda flagged: len(flagged & copies) / (len(flagged) + len(copies)))
    yield row("copydetect, at its best threshold (by F1)", best, copies)
    complete = min((flagged for flagged in choices if copies <= flagged), key=len)
    yield row("copydetect, at the threshold that finds all", complete, copies)


def large_class(students: list[Answers], count: int) -> list[Answers]:
    """Mixtures of the class's answers, each in a text that nobody else has."""
    chance = random.Random(0)
    cells = sorted({cell for answers in students for cell in answers})
    pools = {cell: [own[cell] for own in students if cell in own] for cell in cells}
    return [{c: f"{chance.choice(pools[c])}\n# {n}" for c in cells} for n in range(count)]


def _stubs(release: Release) -> Answers:
    return {c.grade_id: c.released for c in release.spec.templates[0].cells if c.is_answer}


def rows(root: Path) -> Iterator[Row]:
    release = gradelab_course(root, PS04)
    students, _ = read_class(CLASS, _stubs(release))
    hand_in(root, release, large_class(list(students.values()), 2000))
    ours, grading = (timed(root, "gradelab", step, PS04).seconds for step in ("similar", "grade"))
    yield against("`similar`, 2,000 submissions of ps04", ours, grading, 1, "grading them")


def main(folder: Path, root: Path) -> None:
    release = gradelab_course(root, PS04)
    students, copies = read_class(folder, stubs := _stubs(release))
    hand_in(root, release, list(students.values()))
    print(f"| {len(students)} submissions | copies found | false pairs |\n|---|---|---|")
    print(row("`gradelab similar`, before grading", by_gradelab(root, list(students)), copies))
    timed(root, "gradelab", "grade", PS04)
    print(row("`gradelab similar`, after grading", by_gradelab(root, list(students)), copies))
    if find_spec("copydetect"):
        print("\n".join(copydetect_rows(by_copydetect(root, students, stubs), copies)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=CLASS)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        main(arguments.folder, Path(scratch))
