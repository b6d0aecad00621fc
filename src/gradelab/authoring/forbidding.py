"""Refuse a name in `forbid` that could never be called, since it would forbid nothing."""

import builtins
import importlib.util
import inspect
import keyword
import pkgutil
import sys
from collections.abc import Collection, Iterator
from importlib.metadata import packages_distributions

from gradelab.errors import did_you_mean

# Students may have these at home although the grader does not.
_WELL_KNOWN = """
    autograd catboost cupy cv2 cvxopt cvxpy faiss flax gensim imblearn jax keras lightgbm
    matplotlib mxnet networkx nltk numba pandas PIL polars pymc scipy seaborn skimage sklearn spacy
    statsmodels sympy tensorflow torch torchvision transformers umap xgboost
"""


def forbid_errors(names: Collection[object], own_modules: Collection[str]) -> Iterator[str]:
    """`own_modules` are those among the assignment's support files."""
    for name in names:
        if problem := _problem(name, own_modules):
            yield f"forbid({name!r}) would forbid nothing: {problem}"


def _problem(name: object, own_modules: Collection[str]) -> str:
    parts = name.split(".") if isinstance(name, str) else [""]
    if not all(part.isidentifier() and not keyword.iskeyword(part) for part in parts):
        return 'it takes what can be imported or called, such as "numpy.linalg.norm".'
    top = parts[0]
    if top in vars(builtins):
        parts.insert(0, "builtins")
    elif top in own_modules:
        return ""
    elif not importlib.util.find_spec(top):
        if top in _WELL_KNOWN.split():
            return ""
        known = [*_WELL_KNOWN.split(), *packages_distributions(), *sys.stdlib_module_names]
        hint = did_you_mean(top, known) or " Give the name that `import` takes, or install it."
        return f"there is no library {top}.{hint}"
    if len(parts) == 1:
        return ""
    try:
        target = pkgutil.resolve_name(".".join(parts))
    except (ImportError, AttributeError) as error:
        return f"{error}."
    return "" if callable(target) or inspect.ismodule(target) else "it cannot be called."
