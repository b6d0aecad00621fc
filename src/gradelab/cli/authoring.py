"""Commands for writing assignments."""

from typing import Annotated

import typer

from gradelab.cli.common import (
    Assignment,
    Assignments,
    NoSandbox,
    Output,
    chosen,
    counted,
    finish,
    near,
    open_course,
)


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
    names = chosen(course, assignments)
    from gradelab.authoring import build as building

    stale = False
    for name in names:
        folder = near(course.path("release", name))
        if check:
            fresh = building.is_fresh(course, building.prepare(course, name))
            print(
                f"{folder} is " + ("up to date." if fresh else f"stale. Run: gradelab build {name}")
            )
            stale |= not fresh
            continue
        release = building.build(course, name)
        print(f"Built {folder}")
        if solutions:
            from gradelab.authoring.worked import write_worked

            print(f"Worked answers, for after the deadline: {near(write_worked(course, release))}")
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
    names = chosen(course, assignments)
    from gradelab.authoring.verify import verify as prove

    failed, killed, equivalent, total = False, 0, 0, 0
    for name, findings, mutations in prove(course, names, seeds, mutate):
        problems = findings.problems + [f"survived: {text}" for text in mutations.survivors]
        problems += [f"listed as equivalent, but is not: {text}" for text in mutations.outdated]
        counts = [counted(findings.checks, "check"), counted(findings.mistakes, "mistake")]
        counts.append(counted(findings.right_answers, "other right answer"))
        counts += [f"{mutations.killed} of {mutations.total} mutants killed"] * mutate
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
    output: Output = None,
    no_sandbox: NoSandbox = False,
) -> None:
    """Write a zip for students who have no JupyterHub, or for Gradescope."""
    course = open_course(no_sandbox)
    name = course.assignment(assignment)
    from gradelab.authoring.build import prepare
    from gradelab.authoring.bundle import gradescope_bundle, student_bundle
    from gradelab.course.files import write_file

    release = prepare(course, name)
    output = output or course.root / "bundles" / f"{name}{'-gradescope' * gradescope}.zip"
    write_file(output, gradescope_bundle(release.spec) if gradescope else student_bundle(release))
    advice = (
        "It holds the answers: upload it only as the autograder."
        if gradescope
        else "Give it to your students."
    )
    print(f"Wrote {near(output)}. {advice}")
