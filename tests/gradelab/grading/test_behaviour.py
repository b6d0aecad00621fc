"""The digest by which the class report tells that wrong answers behave alike."""

import numpy as np
import pandas as pd

from gradelab.checks.calls import Call, Check, CheckRun
from gradelab.grading.behaviour import signature
from gradelab.runner.replies import Reply
from tests.helpers.value_samples import SAMPLES, crossed


def of(value, check="a"):
    call = Call(request=None, reply=Reply(value=value))
    return signature([CheckRun(Check(check, "f", "", 1, False, ()), [call])])


def test_every_kind_of_value_has_one():
    for value in SAMPLES:
        assert of(crossed(value)) == of(crossed(value)) != of("something else")


def test_form_and_last_digits_do_not_count():
    assert of([0.1 + 0.2, 1e-17, 2]) == of(np.array([0.3, 0.0, 2.0]))
    assert of({"a": 1, "b": {"x", "y"}}) == of({"b": {"y", "x"}, "a": 1.0})
    assert of(pd.DataFrame({"a": [0.3], "b": "x"})) == of(pd.DataFrame({"a": [0.1 * 3], "b": "x"}))


def test_a_difference_counts_wherever_it_lies():
    long = np.arange(500.0)
    values = [long, np.append(long[:-1], 0), long.reshape(5, -1), None, "a" * 200, "a" * 199 + "b"]
    values += [pd.DataFrame({"a": [1]}), pd.DataFrame({"b": [1]}), np.ones(10**5), np.eye(400)]
    values += [10**5000, {10**5000}]
    assert len({of(long, check="b"), *map(of, values)}) == len(values) + 1
