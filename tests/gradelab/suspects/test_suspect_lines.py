"""The closer look at home, in a course with no catalogue, unless a test adds one."""

import contextlib
import json
import re

import pytest

from tests.helpers.kernel import Kernel
from tests.helpers.lab import LAB, checks, make_lab

SOLUTIONS = """
def cost(X, y, w, lambda_):
    errors = X @ w - y
    return (errors @ errors + lambda_ * (w @ w)) / (2 * len(y))

def centre_and_spread(X):
    return X.mean(axis=0), X.std(axis=0)

def running_totals(items):
    return [sum(items[: i + 1]) for i in range(len(items))]
"""
DATA = "rng.normal(size=({}, 3))"
COST = DATA + ", rng.normal(size={}), rng.normal(size=3), 0.7"
PUBLIC = (
    checks("cost", COST.format(5, 5), COST.format(8, 8))
    + checks("centre_and_spread", DATA.format(4), DATA.format(7))
    + checks("running_totals", "[4, 1, 7, 2, 9, 5]", "[3]")
)
HIDDEN = (
    checks("cost", COST.format(6, 6))
    + checks("centre_and_spread", DATA.format(9))
    + checks("running_totals", "[8641, 2, 2, 5]")
)
BRACKETS = """
def cost(X, y, w, lambda_):
    m = len(y)
    total = lambda_ * np.sum(w ** 2)
    for i in range(m):
        total += (X[i] @ w - y[i]) ** 2
    return total / 2 * m
"""
RESET = """
def running_totals(items):
    totals = []
    for item in items:
        total = 0
        total += item
        totals.append(total)
    return totals
"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    made = make_lab(tmp_path_factory.mktemp("suspects") / "course", SOLUTIONS, PUBLIC, HIDDEN)
    made.build()
    return made


@pytest.fixture(scope="module")
def kernel(lab, tmp_path_factory):
    folder = lab.home(tmp_path_factory.mktemp("home"), lab.notebook())
    with contextlib.closing(Kernel(folder)) as started:
        yield started


def checked(kernel, source):
    kernel.run(source.strip())
    return kernel.run(f"check({re.findall(r'def (.+?)[(]', source)[-1]!r})")


def lines_in(shown):
    return [int(number) for number in re.findall(r"Look at line (\d+)", shown)]


def test_the_line_is_shown_and_its_repair_is_not(kernel):
    shown = checked(kernel, BRACKETS)
    assert "Look at line 6:  return total / 2 * m" in shown
    assert len(lines_in(shown)) <= 2
    assert "(2 * m)" not in shown


def test_pytest_points_where_the_check_cell_does(lab, kernel, tmp_path):
    shown = lab.pytest(tmp_path, lab.notebook(running_totals=RESET), status=1)
    assert lines_in(shown) == lines_in(checked(kernel, RESET))
    assert 4 in lines_in(shown)


def test_the_small_input_can_be_pasted_and_really_fails(kernel):
    call, expected = re.search(
        r"by hand: `(.+)` should give `(.+)`", checked(kernel, RESET)
    ).groups()
    assert len(json.loads(expected)) <= 3
    assert kernel.run(f"{call} == {expected}") == "False"
    kernel.run("def running_totals(items): return np.cumsum(items).tolist()")
    assert kernel.run(f"{call} == {expected}") == "True"


def test_it_says_which_part_is_right(kernel):
    source = "def centre_and_spread(X):\n    mu = X.mean(axis=0)\n    return mu, X.var(axis=0)"
    shown = checked(kernel, source)
    assert "Already right: `result[0]`." in shown
    assert lines_in(shown) == [3]


def test_it_says_under_which_condition_the_answer_is_right(kernel):
    source = """
def cost(X, y, w, lambda_):
    fit = np.mean((X @ w - y) ** 2) / 2
    penalty = lambda_ * np.sum(w) / (2 * len(y))
    return fit + penalty
"""
    shown = checked(kernel, source)
    assert "when `lambda_` is 0" in shown
    assert lines_in(shown) == [3]


def test_a_crash_keeps_its_line_with_the_shapes_on_it(kernel):
    source = "def cost(X, y, w, lambda_):\n    errors = w @ X - y\n    return errors.sum()"
    shown = checked(kernel, source)
    assert "line 2: errors = w @ X - y" in " ".join(shown.split())
    assert "`w` has shape (3,)" in shown
    assert "`X` has shape (5, 3)" in shown


def test_no_line_is_shown_for_an_answer_that_is_wrong_throughout(kernel):
    source = """
def cost(X, y, w, lambda_):
    a = np.cos(X).sum()
    b = np.tanh(y).prod()
    c = np.sin(w).sum() * lambda_
    return a * b + c
"""
    shown = checked(kernel, source)
    assert "not yet" in shown
    assert lines_in(shown) == []


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        pytest.param(
            "out, total = [], 1; for item in items:;     out.append(total);     total += item;"
            " return out",
            {2, 4, 5},
            id="two slips",
        ),
        pytest.param(
            "out = [sum(items[: i + 1]) for i in range(len(items))]; print(out)", {3}, id="printed"
        ),
        pytest.param(
            "out = []; for item in items:;     out.append(item + sum(out[-1:]))", {4}, id="no end"
        ),
        pytest.param(
            "out = [0]; for item in items:;     total = out[-1] + item;"
            "     out = out.append(total); return out[1:]",
            {5},
            id="the cause lies below the crash",
        ),
        pytest.param(
            "out = []; for i in range(len(items)):;     first = items[: i + 1][::2][:-1];"
            "     second = items[: i + 1][1::2][:-1];     out.append(sum(first) + sum(second));"
            " return out",
            {4, 5},
            id="one slip twice",
        ),
        pytest.param(
            "out, total = [], 0; for item in items:;     total == total + item;"
            "     out.append(total); return out",
            {4},
            id="compared, not assigned",
        ),
    ],
)
def test_faults_that_no_single_replacement_mends(kernel, body, lines):
    source = "\n    ".join(["def running_totals(items):", *body.split("; ")])
    shown = lines_in(checked(kernel, source))
    assert shown
    assert set(shown) <= lines


def test_an_edit_that_makes_a_tower_of_powers_does_not_hang_the_search(kernel):
    source = """
def running_totals(items):
    total, out = 3, []
    for item in items:
        total += 7 ** 2
        out.append(total)
    return out
"""
    assert "not yet" in checked(kernel, source)


def test_the_students_own_function_is_back_after_the_search(kernel):
    checked(kernel, RESET)
    kernel.run("before = running_totals")
    kernel.run("check('running_totals')")
    assert kernel.run("running_totals is before, running_totals([1, 2])") == "(True, [1, 2])"


def test_a_list_put_inside_itself_does_not_hang_the_search(kernel):
    source = """
def running_totals(items):
    rows = []
    for i in range(len(items)):
        rows.append(items[i] * 3 + 11)
    return np.array(rows)
"""
    assert "not yet" in checked(kernel, source)


def test_candidates_write_no_file_and_call_no_unrelated_function(kernel):
    kernel.run("calls = []\ndef tidy_up(what):\n    calls.append(what)")
    source = """
def running_totals(items):
    name, other = "notes.txt", "data.txt"
    with open(name, "w") as notes:
        notes.write("called")
    return sorted(items)
"""
    (kernel.folder / "data.txt").write_text("precious")
    assert "not yet" in checked(kernel, source)
    assert (kernel.folder / "data.txt").read_text() == "precious"
    checked(kernel, RESET)
    assert kernel.run("calls") == "[]"


def test_the_released_clues_hold_no_code_and_no_hidden_input(lab):
    text = (lab.root / "release" / LAB / "clues.json").read_text()
    assert set(json.loads(text)["exercises"]) == {"cost", "centre_and_spread", "running_totals"}
    assert not re.search(r"\b8641\b|errors|\.std", text)


@pytest.mark.parametrize("clues", [None, "{", '{"format": 99, "exercises": {}}'])
def test_the_checks_work_without_usable_clues(lab, tmp_path, clues):
    folder = lab.home(tmp_path, {})
    (folder / "clues.json").unlink()
    work = {"lab.ipynb": lab.notebook(cost=BRACKETS), "clues.json": clues or ""}
    assert "cost not yet" in lab.pytest(folder, work, status=1)


def test_an_exam_has_no_line_hints_and_releases_no_digests(tmp_path):
    setting = f"c.Gradelab.line_hints = {{{LAB!r}: False}}\n"
    exam = make_lab(tmp_path / "course", SOLUTIONS, PUBLIC, HIDDEN, settings=setting)
    exam.build()
    shown = exam.pytest(tmp_path / "home", exam.notebook(cost=BRACKETS), status=1)
    assert "cost not yet" in shown
    assert lines_in(shown) == []
    clues = json.loads((exam.root / "release" / LAB / "clues.json").read_text())
    assert [each["right_values"] for each in clues["exercises"].values()] == [""] * 3


def test_a_known_mistake_is_named_behind_a_second_slip(tmp_path):
    mistakes = """
        from gradelab.checks import mistake

        @mistake("cost", "The penalty is missing.")
        def no_penalty(X, y, w, lambda_):
            return ((X @ w - y) ** 2).mean() / 2
    """
    files = {f"tests/assignments/{LAB}/mistakes.py": mistakes}
    lab = make_lab(tmp_path / "course", SOLUTIONS, PUBLIC, HIDDEN, files=files)
    lab.build()
    both = "def cost(X, y, w, lambda_):\n    e = X @ w + y\n    return e @ e / (2 * len(y))"
    shown = lab.pytest(tmp_path / "home", lab.notebook(cost=both), status=1)
    assert "two slips. One of them: The penalty is missing." in shown
    assert lines_in(shown) == [2]


def test_a_misspelt_exam_stops_the_build(tmp_path):
    setting = 'c.Gradelab.line_hints = {"labb": False}\n'
    exam = make_lab(tmp_path, SOLUTIONS, PUBLIC, HIDDEN, settings=setting)
    assert "names labb, which is no assignment. Did you mean lab?" in exam.build(status=1)


def test_a_function_that_may_be_a_look_up_gets_its_line_and_releases_no_result(tmp_path):
    solution = 'def after(line):\n    return line.split("=", 1)[1].strip()\n'
    public, hidden = checks("after", "'a = b'", "'key=value'"), checks("after", "'x=1=2'")
    lab = make_lab(tmp_path / "course", solution, public, hidden)
    lab.build()
    wrong = 'def after(line):\n    at = line.find("=")\n    return line[at:].strip()'
    assert lines_in(lab.pytest(tmp_path / "home", lab.notebook(after=wrong), status=1)) == [2, 3]
    clues = json.loads((lab.root / "release" / LAB / "clues.json").read_text())["exercises"]
    assert not any(clues["after"][kept] for kept in ("probes", "variants", "right_values"))
