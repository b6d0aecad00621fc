"""Parse somebody else's Python quietly, from any thread."""

import ast
import threading
import warnings

# In Python 3.11.7, a collection inside `ast.parse` can let in another thread's, which breaks it.
_ONE_AT_A_TIME = threading.RLock()


def syntax_tree(source: str | bytes) -> ast.Module:
    with _ONE_AT_A_TIME, warnings.catch_warnings(action="ignore"):
        return ast.parse(source)
