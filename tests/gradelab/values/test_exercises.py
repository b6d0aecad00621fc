"""Each kind of value through the real commands: in grading, and with pytest at home."""

import json
from dataclasses import dataclass

import pytest

from tests.helpers.lab import FILE, LAB, checks, make_lab, scores


@dataclass
class Exercise:
    signature: str
    arguments: str
    reference: str
    right: str
    wrong: str

    @property
    def name(self):
        return self.signature.partition("(")[0]

    def code(self, body):
        return f"def {self.signature}:\n" + "".join(f"    {s}\n" for s in body.split("; "))


SALES = (
    "pd.DataFrame({'shop': pd.Categorical(list('abab')), 'sold': rng.normal(size=4), "
    "'day': pd.date_range('2027-01-01', periods=4, tz='Europe/Paris')})"
)
PYPLOT = "import matplotlib.pyplot as plt; "
RECORD = "from dataclasses import make_dataclass; "
COURSES = {
    "tables": (
        "import pandas as pd\nfrom gradelab.checks import any_row_order\n",
        Exercise(
            "totals(sales)",
            SALES,
            "return sales.groupby('shop', observed=True)['sold'].sum()",
            "return sales.pivot_table('sold', 'shop', aggfunc='sum', observed=True).iloc[:, 0]",
            "return sales.groupby('shop', observed=True)['sold'].mean()",
        ),
        Exercise(
            "with_tax(sales)",
            f"{SALES}, up_to=any_row_order",
            "return sales.assign(tax=sales.sold / 5)",
            "rows = sales[::-1].reset_index(drop=True); rows['tax'] = rows.sold * 0.2; return rows",
            "return sales.assign(tax=sales.sold / 5, day=sales.day.astype(str))",
        ),
        Exercise(
            "large(n)",
            "int(rng.integers(3000, 4000))",
            "import pandas as pd; return pd.DataFrame({'a': np.arange(n), 'b': 'x'})",
            "import pandas as pd; return pd.DataFrame([[a, 'x'] for a in range(n)], None, [*'ab'])",
            "import pandas as pd; return pd.DataFrame({'a': np.arange(n) % 2999, 'b': 'x'})",
        ),
        Exercise(
            "curve(y)",
            "rng.uniform(size=4)",
            PYPLOT + "fig, ax = plt.subplots(); ax.semilogy(y); return fig",
            PYPLOT + "plt.yscale('log'); return plt.plot(range(len(y)), y, 'r')",
            PYPLOT + "plt.plot(y); return plt.gca()",
        ),
    ),
    "others": (
        "from datetime import date\nfrom decimal import Decimal\nfrom scipy import sparse\n"
        "from collections import namedtuple\nLine = namedtuple('Line', 'slope bias')\n",
        Exercise(
            "later(day, n)",
            "date(2027, 1, 1), int(rng.integers(1, 999))",
            "from datetime import timedelta; return day + timedelta(n)",
            "return np.datetime64(day) + n",
            "return str(np.datetime64(day) + n)",
        ),
        Exercise(
            "price(amount)",
            "Decimal(int(rng.integers(10**7, 10**8)))",
            "return amount / 100, str(amount).encode()",
            "return amount.scaleb(-2), bytes(f'{amount}', 'ascii')",
            "return (amount + 1) / 100, str(amount).encode()",
        ),
        Exercise(
            "gram(X)",
            "sparse.csr_array(rng.normal(size=(3, 2)))",
            "return X.T @ X",
            "return X.transpose().dot(X).tolil()",
            "return 2 * X.T @ X",
        ),
        Exercise(
            "root(line)",
            "Line(rng.normal(), rng.normal())",
            RECORD + "return make_dataclass('Root', 'xy')(-line.bias / line.slope, 0)",
            RECORD + "return make_dataclass('Point', 'yx')(0.0, -line[1] / line[0])",
            RECORD + "return make_dataclass('Root', 'yx')(-line.bias / line.slope, 0)",
        ),
        Exercise(
            "noisy(x, rng)",
            "rng.normal(size=3), rng",
            "return x + rng.normal(size=len(x))",
            "return [each + rng.standard_normal() for each in x]",
            "return x + np.random.default_rng(0).normal(size=len(x))",
        ),
    ),
    "tensors": (
        "import torch\n",
        Exercise(
            "gradient(w)",
            "torch.tensor(rng.normal(size=3), requires_grad=True)",
            "return 3 * w**2",
            "(w**3).sum().backward(); return w.grad",
            "return w**3",
        ),
        Exercise(
            "layer(x)",
            "torch.tensor(rng.normal(size=(200, 200))).float()",
            "import torch; return torch.nn.Parameter(torch.relu(x @ x.T)[:2])",
            "return np.maximum(x.numpy() @ x.numpy().T, 0)[:2].astype(float)",
            "return (x @ x.T)[:2].half()",
        ),
        Exercise(
            "step(w)",
            "torch.nn.Parameter(torch.tensor(rng.normal(size=3)))",
            "return w.detach() * 0.8",
            "(w @ w).backward(); return w - 0.1 * w.grad",
            "return w.detach() * 0.9",
        ),
    ),
}
# The warm server imports what the lesson does, and then forks.
SETUP = {"tensors": "import torch"}


@pytest.mark.slow
@pytest.mark.parametrize("course", COURSES)
def test_another_style_earns_everything_and_a_wrong_answer_nothing(tmp_path, course):
    imports, *exercises = COURSES[course]
    both = imports + "".join(checks(each.name, each.arguments) for each in exercises)
    solutions = "".join(each.code(each.reference) for each in exercises)
    lab = make_lab(tmp_path / "course", solutions, both, both, setup=SETUP.get(course, ""))
    lab.build()
    right = lab.notebook(**{each.name: each.code(each.right) for each in exercises})
    wrong = lab.notebook(**{each.name: each.code(each.wrong) for each in exercises})
    results = lab.grade({"right": right, "wrong": wrong})
    assert scores(results["right"]) == {each.name: 1 for each in exercises}, results["right"]
    assert scores(results["wrong"]) == {each.name: 0 for each in exercises}
    lab.pytest(tmp_path / "right", right, status=0)
    at_home = lab.pytest(tmp_path / "wrong", wrong, "-v", status=1)
    assert f"0 of {len(exercises)} exercises done" in at_home
    if course == "tables":
        assert "result at row 2999, column 'a' is 0, not 2999" in at_home
        assert "result.yscale is 'linear', not 'log'" in at_home
        marked = json.loads((lab.root / "autograded" / "wrong" / LAB / FILE).read_bytes())
        pictures = [
            (cell["source"], output["data"]["image/png"])
            for cell in marked["cells"]
            for output in cell.get("outputs", ())
            if "image/png" in output.get("data", ())
        ]
        [(source, picture)] = pictures
        assert "curve" in "".join(source)
        assert picture[100:200] not in lab.feedback("wrong")


def test_a_check_reads_a_table_without_importing_pandas_and_sees_one_changed(tmp_path):
    solutions = """
        def table(n):
            import pandas as pd
            return pd.DataFrame({"a": [n, None]})
        def filled(rows):
            return rows.fillna(0)
    """
    both = """
        @pytest.mark.exercise("table")
        def test_first_cell(student, rng):
            "It is n."
            n = rng.normal()
            assert student(n).loc[0, "a"] == n

        @pytest.mark.exercise("filled")
        def test_filled(matches_reference, rng):
            "Zeros fill the gaps."
            import pandas
            matches_reference(pandas.DataFrame({"a": [rng.normal(), None]}))
    """
    lab = make_lab(tmp_path / "course", solutions, both, both)
    lab.build()
    work = lab.notebook(filled="def filled(rows):\n rows.fillna(0, inplace=True)\n return rows")
    result = lab.grade({"in_place": work})["in_place"]
    assert scores(result) == {"table": 1, "filled": 0.5}
    assert result["exercises"]["filled"]["mistake"] == "argument_changed"
    assert "1 of 2 exercises done" in lab.pytest(tmp_path / "home", work)
