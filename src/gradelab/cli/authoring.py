"""Commands for writing assignments."""

from typing import Annotated

import typer

from gradelab.cli.common import (
    Assignment,
    Assignments,
    NoSandbox,
    Output,
    finish,
    near,
    open_course,
)
from gradelab.errors import WrongCall
from gradelab.reports.numbers import counted


def new(assignment: Assignment) -> None:
    """Add an assignment that already builds and verifies."""
    course = open_course()
    from gradelab.authoring.scaffold import add_assignment

    for path in add_assignment(course, assignment):
        print(near(path))
    print(f"Edit these, then run: gradelab verify {assignment}")


def build(
    assignments: Assignments = None,
    check: Annotated[
        bool, typer.Option("--check", help="Only say whether release/ is up to date.")
    ] = False,
    solutions: Annotated[
        bool, typer.Option("--solutions", help="Also write executed answers to worked/.")
    ] = False,
) -> None:
    """Make release/ from source/, solutions/ and the public checks."""
    course = open_course()
    names = course.chosen(assignments)
    from gradelab.authoring import build as building
    from gradelab.authoring.several import for_each

    stale = []

    def compare(name: str) -> None:
        folder = near(course.path("release", name))
        if building.is_fresh(course, building.prepare(course, name)):
            print(f"{folder} is up to date.")
        else:
            print(f"{folder} is stale. Run: gradelab build {name}")
            stale.append(name)

    def make(name: str) -> None:
        release = building.build(course, name)
        print(f"Built {near(course.path('release', name))}")
        if solutions:
            from gradelab.authoring.worked import write_worked

            print(f"Worked answers, for after the deadline: {near(write_worked(course, release))}")

    for_each(names, compare if check else make)
    finish(stale)


def verify(
    assignments: Assignments = None,
    mutate: Annotated[
        bool, typer.Option("--mutate", help="Also try mutants of the references.")
    ] = False,
    seeds: Annotated[int, typer.Option(min=1, help="How many sets of inputs to try.")] = 3,
    no_sandbox: NoSandbox = False,
) -> None:
    """Prove that the checks accept every right answer and name every known mistake."""
    course = open_course(no_sandbox)
    names = course.chosen(assignments)
    from gradelab.authoring.verify import verify as prove

    failed, killed, equivalent, total = False, 0, 0, 0
    for name, findings, mutations in prove(course, names, seeds, mutate):
        problems = findings.problems + [f"survived: {text}" for text in mutations.survivors]
        problems += [f"listed as equivalent, but is not: {text}" for text in mutations.outdated]
        counts = [counted(findings.checks, "check"), counted(findings.mistakes, "mistake")]
        counts.append(counted(findings.right_answers, "other right answer"))
        if mutate:
            counts.append(f"{mutations.killed} of {mutations.total} mutants killed")
        print(f"{name}: {'FAILED' if problems else 'verified'} ({', '.join(counts)})")
        print("".join(f"  {problem}\n" for problem in problems + findings.advice), end="")
        failed |= bool(problems)
        killed, total = killed + mutations.killed, total + mutations.total
        equivalent += len(mutations.equivalents)
    if total:
        print(
            f"Killed {killed} of {total} mutants ({killed / total:.1%}); {equivalent} equivalent."
        )
    finish(failed)


def bundle(
    assignment: Assignment,
    gradescope: Annotated[
        bool,
        typer.Option("--gradescope", help="An autograder for Gradescope, not a zip for students."),
    ] = False,
    notebook: Annotated[
        bool,
        typer.Option("--notebook", help="One notebook that needs no other file, as for Colab."),
    ] = False,
    output: Output = None,
    no_sandbox: NoSandbox = False,
) -> None:
    """Write a zip or one notebook for students who have no JupyterHub, or a zip for Gradescope."""
    if gradescope and notebook:
        raise WrongCall("--notebook is for students and --gradescope for grading. Give only one.")
    course = open_course(no_sandbox)
    name = course.assignment(assignment)
    from gradelab.authoring.build import prepare
    from gradelab.authoring.bundle import student_bundle
    from gradelab.authoring.gradescope_bundle import gradescope_bundle
    from gradelab.authoring.notebook_bundle import notebook_bundle
    from gradelab.course.files import write_file

    release, advice = prepare(course, name), "Give it to your students."
    if gradescope:
        file = f"{name}-gradescope.zip"
        content = gradescope_bundle(
            release.spec, course.has_line_hints(name), course.settings.limits
        )
        advice = "It holds the answers: upload it only as the autograder."
    elif notebook:
        file, content = f"{name}.ipynb", notebook_bundle(release)
    else:
        file, content = f"{name}.zip", student_bundle(release)
    output = output or course.root / "bundles" / file
    write_file(output, content)
    print(f"Wrote {near(output)}. {advice}")
