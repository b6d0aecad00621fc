"""An ordinary nbgrader course, which knows nothing of gradelab."""

from nbformat.v4 import new_code_cell, new_markdown_cell

from tests.helpers.notebooks import cell, notebook_of

CONFIG = """\
c = get_config()
c.CourseDirectory.course_id = "plain"
c.CourseDirectory.db_url = "sqlite:///gradebook.db"
c.CourseDirectory.ignore.append("*.log")
c.IncludeHeaderFooter.header = "source/header.ipynb"
c.ClearSolutions.code_stub = {"python": "raise NotImplementedError('your turn')"}
c.Autograde.exclude_overwriting = {"ps1": ["mine.py"]}
c.LateSubmissionPlugin.penalty_method = "zero"
c.Execute.timeout = 8
"""
RIGHT = {
    "squares": "def squares(n):\n    return [i**2 for i in range(1, n + 1)]",
    "total": "total = np.loadtxt('data.txt').sum()",
    "mean": "def mean(values):\n    return sum(values) / len(values)",
    "why": "Because squares grow.",
}


def solution(grade_id):
    head, _, body = RIGHT[grade_id].rpartition("\n")
    indent = body[: len(body) - len(body.lstrip())]
    text = f"{head}\n{indent}### BEGIN SOLUTION\n{body}\n{indent}### END SOLUTION"
    return cell(text.strip(), grade_id, solution=True)


def write_plain_course(root):
    secret = "assert squares(4) == [1, 4, 9, 16], 'HIDDEN-MESSAGE'"
    hidden = f"### BEGIN HIDDEN TESTS\n{secret}\n### END HIDDEN TESTS"
    notebooks = {
        "header.ipynb": [new_markdown_cell("Write your name here.")],
        "ps1/first.ipynb": [
            new_code_cell(
                "%matplotlib inline\nimport numpy as np\nimport matplotlib.pyplot as plt"
            ),
            new_markdown_cell("Return $1^2, \\dots, n^2$."),
            solution("squares"),
            cell(f"assert squares(1) == [1]\n{hidden}", "test_squares", points=2),
            cell(
                "0.5 * sum(len(squares(n)) == n and squares(n)[-1] == n * n for n in (1, 2, 3, 4))",
                "test_partial",
                points=2,
            ),
            new_code_cell(
                "np.save('shared.npy', 1)\nplt.plot(squares(5))\nprint('plotted')\n!cat data.txt"
            ),
            solution("total"),
            cell("%%time\nimport given\nassert total == given.TOTAL", "test_total", points=1),
            cell(RIGHT["why"], "why", new_markdown_cell, solution=True, points=2),
            cell(
                "Be tidy.\n=== BEGIN MARK SCHEME ===\nHIDDEN-SCHEME\n=== END MARK SCHEME ===",
                "tidy",
                new_markdown_cell,
                grade=False,
                task=True,
                locked=True,
                points=1,
            ),
        ],
        "ps1/second.ipynb": [
            solution("mean"),
            cell("import os\nassert os.path.exists('shared.npy')", "test_shared", points=0.5),
            cell(
                "import sys\nif mean([1, 3]) != 2:\n    print('no', file=sys.stderr)",
                "test_mean",
                points=3,
            ),
            cell("import mine\nassert mine.DONE", "test_mine", points=1),
        ],
    }
    (root / "source" / "ps1").mkdir(parents=True)
    for name, cells in notebooks.items():
        (root / "source" / name).write_bytes(notebook_of(*cells))
    for name, text in {
        "data.txt": "1 2 3\n",
        "given.py": "TOTAL = 6",
        "mine.py": "DONE = False",
    }.items():
        (root / "source" / "ps1" / name).write_text(text)
    (root / "nbgrader_config.py").write_text(CONFIG)
    return root
