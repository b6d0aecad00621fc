import pytest

from gradelab.errors import Unreadable
from gradelab.notebooks.script import read_script

EXPORT = '''"""Prose.

def not_code(): it has a blank line
"""

import numpy as np

SIZE = 3

def f(x):
    y = x

# a comment in the margin
    return y

get_ipython().run_line_magic('matplotlib', 'inline')

# More prose.

get_ipython().run_cell_magic('time', '', 'def g():\\n    pass')
'''


def test_an_export_is_cut_between_statements_only():
    cells = read_script("export.py", EXPORT.encode())
    assert [(cell.kind, cell.source.split("\n")[0]) for cell in cells] == [
        ("markdown", "Prose."),
        ("code", "import numpy as np"),
        ("code", "def f(x):"),
        ("markdown", "More prose."),
        ("code", "%%time"),
    ]
    assert "return y" in cells[2].source


def test_a_syntax_error_stays_in_its_own_cell():
    cells = read_script("export.py", b"def f(:\n\n    pass\n\ndef g():\n    pass\n")
    assert [cell.source for cell in cells] == ["def f(:\n\n    pass", "def g():\n    pass"]


def test_a_script_whose_coding_is_not_for_text_is_unreadable():
    with pytest.raises(Unreadable, match="UTF-8"):
        read_script("work.py", b"# coding: hex\nx = 1\n")
