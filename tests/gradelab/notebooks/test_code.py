import pytest

from gradelab.notebooks.code import Program


@pytest.mark.parametrize(
    ("source", "library"),
    [
        ("import sklearn.svm\ndef f(): return sklearn.svm.SVR()", "sklearn.svm.SVR"),
        ("from scipy.special import expit as f", "scipy.special.expit"),
        ("from scipy import special\nf = special.expit", "scipy.special.expit"),
        ("def f():\n    from sklearn import svm as s\n    return s.SVR", "sklearn.svm.SVR"),
        ("import numpy as np\ndef g(): np.linalg.lstsq()\ndef f(): g()", "numpy.linalg.lstsq"),
        ("def f(): return __import__('sklearn')", "sklearn"),
        ("from sklearn.svm import *\ndef f(): return SVR()", "sklearn.svm.SVR"),
    ],
)
def test_a_library_is_found_however_it_is_reached(source, library):
    assert library in Program([source]).libraries("f")


@pytest.mark.parametrize(
    "source",
    [
        "import sklearn\nsklearn.svm\ndef f(): 'Unlike sklearn, from scratch.'",
        "from sklearn import svm\ndef f(svm): return svm",
        "import sklearn\ndef other(): sklearn.svm\ndef f(): other()",
        "from sklearn.svm import *\ndef f(x): return len(x)",
    ],
)
def test_a_library_used_elsewhere_is_not_held_against_the_function(source):
    used = Program([source]).libraries("f", stop_at=["other"])
    assert not [name for name in used if name.startswith("sklearn")]
