"""One mistake costs once."""

from contextlib import closing

import pytest

from gradelab.authoring.build import prepare
from gradelab.authoring.scaffold import EXAMPLE, add_assignment, start_course
from gradelab.demo.classroom import with_answers
from gradelab.grading.pool import Worker

HELPER, USER = "mean_squared_error", "typical_error"
SUMMED = f"def {HELPER}(truth, guess):\n    return np.sum((truth - guess) ** 2)"
ROOT = f"def {USER}(y, p):\n    return np.sqrt({HELPER}(y, guess=p))"


@pytest.fixture(scope="module")
def scores(tmp_path_factory):
    course = start_course(tmp_path_factory.mktemp("starter") / "course")
    add_assignment(course, EXAMPLE)
    course.config.Gradelab.cpu_seconds = 1
    release = prepare(course, EXAMPLE)
    with closing(Worker(release.spec)) as worker:

        def earned(answers):
            notebook = with_answers(release.notebooks[0].released, answers)
            result = worker.grade("student", {f"{EXAMPLE}.ipynb": notebook}).result
            return {mark.name: mark.score for mark in result.automatic}

        yield earned


@pytest.mark.slow
@pytest.mark.parametrize(
    "helper",
    [
        SUMMED,
        f"def {HELPER}(truth, guess):\n    raise NotImplementedError()",
        f"def {HELPER}(truth, guess):\n    while True: pass",
        f"def {HELPER}(truth, guess):\n    return (",
    ],
)
def test_a_right_answer_on_a_wrong_helper_earns_everything(scores, helper):
    earned = scores({HELPER: helper, USER: ROOT.replace("guess=", "")})
    assert earned[USER] == 1
    assert earned[HELPER] <= 0.5


def test_making_up_for_the_mistake_is_right_too(scores):
    assert scores({HELPER: SUMMED, USER: ROOT.replace("p))", "p) / len(y))")})[USER] == 1


def test_a_second_mistake_still_costs(scores):
    assert scores({HELPER: SUMMED, USER: ROOT.replace("np.sqrt", "")})[USER] == 0


def test_a_later_exercise_is_never_lent(scores):
    assert scores({HELPER: f"def {HELPER}(y, p):\n    return {USER}(y, p) ** 2"})[HELPER] == 0


def test_no_reference_code_crosses(scores):
    spy = ROOT.replace("return", f"assert 'mean' not in {HELPER}.__code__.co_names\n    return")
    assert scores({HELPER: SUMMED, USER: spy})[USER] == 1
