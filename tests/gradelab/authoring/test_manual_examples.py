"""The manual's example of each kind of exercise builds, verifies, and is fair."""

import re
from collections import defaultdict

import nbformat
import pytest

from tests.helpers.commands import REPOSITORY, command
from tests.helpers.lab import FILE, LAB, make_lab

IMPORTS = "import pandas as pd\nfrom gradelab.checks import *\n"


def examples():
    """The text for each file that the examples name."""
    manual = "".join(
        (REPOSITORY / "docs" / page).read_text() for page in ("exercises.md", "checks.md")
    )
    files = defaultdict(str)
    for block in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        _, *parts = re.split(r"^# (\S+\.py)\n", block, flags=re.MULTILINE)
        for name, text in zip(parts[::2], parts[1::2], strict=True):
            files[name.replace("<a>", LAB)] += f"\n{text}"
    return files


@pytest.mark.slow
def test_every_example_builds_and_verifies(tmp_path):
    files = examples()
    module = f"source/{LAB}/layers.py"
    files[module] = "import numpy as np\n" + files[module]
    solutions, public, hidden = (
        IMPORTS + files.pop(name)
        for name in (f"solutions/{LAB}.py", "test_public.py", "test_hidden.py")
    )
    exercises = re.findall(r'exercise\("(\w+)"\)', public) + re.findall(r"(\w+) = quiz", solutions)
    assert len(exercises) >= 10
    setup = "import pandas as pd"
    lab = make_lab(
        tmp_path, solutions, public, hidden, files=files, exercises=exercises, setup=setup
    )
    source = tmp_path / "source" / LAB / FILE
    notebook = nbformat.read(source, as_version=4)
    # The module's exercise has no answer cell.
    notebook.cells = [each for each in notebook.cells if not each.source.endswith("import relu")]
    nbformat.write(notebook, source)
    lab.build()
    assert "lab: verified" in command(tmp_path, "verify").stdout
    work = {FILE: lab.notebook(), "layers.py": files[module]}
    assert f"{len(exercises)} of {len(exercises)} exercises done" in lab.pytest(
        tmp_path / "home", work, status=0
    )
