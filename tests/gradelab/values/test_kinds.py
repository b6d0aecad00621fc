"""Each kind arrives whole, and is compared fairly."""

from collections import namedtuple
from contextlib import ExitStack
from dataclasses import asdict, replace
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
import torch
from scipy import sparse

from gradelab.grading.generator import CheckGenerator
from gradelab.values.changes import is_changed
from gradelab.values.compare import explain
from gradelab.values.kind import Tolerance
from gradelab.values.kinds.files import GivenPath
from gradelab.values.packing import pack, unpack
from tests.helpers.value_samples import (
    SAMPLES,
    SCALARS,
    Fit,
    Split,
    after_crossing,
    crossed,
    stored,
)


def type_name(value):
    return type(value).__name__


@pytest.mark.parametrize("value", SAMPLES, ids=type_name)
def test_a_value_matches_itself_and_only_itself(value):
    packed = pack(value)
    assert after_crossing(value, value) is None
    assert not is_changed(packed, pack(unpack(packed)))
    assert after_crossing(unpack(stored(value)), value) is None

    class Agreeable:
        def __eq__(self, other):
            return True

    for wrong in (Agreeable(), [Agreeable()] * 3, "text", 77):
        assert after_crossing(wrong, value) is not None


@pytest.mark.parametrize("value", SCALARS, ids=type_name)
def test_single_values_arrive_as_they_were(value):
    arrived = crossed(value)
    assert (type_name(arrived), str(arrived)) == (type_name(value), str(value))


NOON = datetime(2027, 1, 1, 12)
HUGE = sparse.coo_array(([1.0, 2.0], ([0, 10**6], [5, 10**6])), shape=(10**6 + 1,) * 2)


@pytest.mark.parametrize(
    ("got", "expected", "mismatch"),
    [
        (pd.Timestamp(NOON), NOON, None),
        (np.datetime64("2027-01-01T12"), NOON, None),
        (NOON.replace(hour=0), date(2027, 1, 1), None),
        (NOON, date(2027, 1, 1), "values"),
        (NOON.replace(microsecond=1), NOON, "values"),
        (NOON.replace(tzinfo=UTC), NOON, "values"),
        (pd.Timestamp(NOON, tz="UTC"), NOON.replace(tzinfo=UTC), None),
        (pd.Timestamp(NOON, tz="UTC").tz_convert("Asia/Tokyo"), NOON.replace(tzinfo=UTC), "values"),
        ("2027-01-01", date(2027, 1, 1), "wrong_type"),
        (np.timedelta64(36, "h"), timedelta(1.5), None),
        (1, timedelta(1), "wrong_type"),
        (np.timedelta64(1, "ns"), 1, "wrong_type"),
        ([NOON], np.array([NOON], "M8[ns]"), None),
        (np.array([NOON], "M8[s]"), np.array([NOON], "M8[ns]"), None),
        (pd.DatetimeIndex([NOON]), [NOON], None),
        (np.array([NOON], "M8[D]"), np.array([NOON], "M8[s]"), "values"),
        (pd.NA, np.nan, None),
        (np.nan, pd.NaT, None),
        (0, pd.NA, "values"),
        (Decimal("1.1"), Decimal("1.10"), None),
        (Decimal("1000000.01"), Decimal("1000000.02"), "values"),
        (1.1, Decimal("1.1"), "wrong_type"),
        (Decimal("1.1"), 1.1, None),
        (bytearray(b"a"), b"a", None),
        ("a", b"a", "wrong_type"),
        ({1}, frozenset({1}), None),
        ((1, 2), Fit(1, 2), None),
        (Fit(1, 2), (1, 2), None),
        (namedtuple("Line", "intercept slope")(2, 1), Fit(1, 2), None),
        (namedtuple("Line", "intercept slope")(1, 2), Fit(1, 2), "values"),
        (namedtuple("Cut", "threshold feature")(0.5, 1), Split(1, 0.5), None),
        (Split(2, 0.5), Split(1, 0.5), "values"),
        ((1, 0.5), Split(1, 0.5), "wrong_type"),
        (HUGE.tocsr(), HUGE, None),
        (HUGE.T, HUGE, "values"),
        (sparse.coo_matrix(([1, 1, 0], ([0, 0, 1], [0, 0, 1]))), sparse.diags([2.0, 0]), None),
        (sparse.eye(2), np.eye(2), None),
        (HUGE, np.eye(2), "wrong_type"),
        (np.eye(2), sparse.eye(2), "wrong_type"),
        (sparse.eye(3), sparse.eye(2), "wrong_shape"),
        (torch.ones(2, requires_grad=True) * 2, np.full(2, 2.0), None),
        (np.full(2, 0.1), torch.full((2,), 0.1), None),
        (0.1, torch.tensor(0.1), None),
        ([torch.tensor(0.5, requires_grad=True)] * 2, [0.5, 0.5], None),
        (torch.tensor([1, 3e-7]), torch.tensor([1.0, 0]), None),
        (torch.tensor([2e-6]), torch.tensor([1e-6]), "values"),
        (torch.tensor([0.1]), torch.tensor([0.1]).bfloat16(), None),
        (torch.tensor([0.1]).half(), torch.tensor([0.1]), "values"),
        (torch.tensor([1000001]), torch.tensor([1000000]), "values"),
        (torch.ones(2, 1), torch.ones(2), "wrong_shape"),
        (np.random.default_rng(2), np.random.default_rng(1), "values"),
    ],
    ids=type_name,
)
def test_comparison(got, expected, mismatch):
    assert after_crossing(got, expected) == mismatch


def test_records_work_on_the_other_side():
    assert crossed(Fit(1, 2))._replace(slope=3) == (3, 2)
    assert asdict(replace(crossed(Split(1, 0.5)), feature=2)) == {"feature": 2, "threshold": 0.5}


@pytest.mark.parametrize(
    ("argument", "use", "change"),
    [
        (
            torch.ones(2),
            lambda x: x.requires_grad_().sum().backward(),
            lambda x: x.detach().add_(1),
        ),
        (
            sparse.csr_array(([1.0, 2.0], [1, 0], [0, 2])),
            lambda x: x.sort_indices(),
            lambda x: x.data.fill(3),
        ),
        ({"rng": np.random.default_rng(1)}, lambda x: x["rng"].normal(), lambda x: x.clear()),
        (
            pd.DataFrame({"a": ["x", np.nan, 1] * 999, "b": np.nan}),
            lambda x: (x.groupby("b").size(), x.isna()),
            lambda x: x.fillna(0, inplace=True),
        ),
    ],
    ids=type_name,
)
def test_using_an_argument_is_not_changing_it(argument, use, change):
    packed = pack(argument)
    use(copy := unpack(packed))
    assert not is_changed(packed, pack(copy))
    change(copy)
    assert is_changed(packed, pack(copy))


def test_a_generator_goes_on_from_its_state():
    for generator in (np.random.default_rng(3), np.random.RandomState(3)):
        generator.normal()
        assert crossed(generator).normal() == generator.normal()
    first, second = (crossed(np.random.default_rng(3)).spawn(1)[0] for _ in range(2))
    assert first.normal() == second.normal()


def test_a_difference_out_of_sight_is_pointed_out():
    far = np.arange(20.0)
    assert explain((1, far * (far < 19)), (1, far), Tolerance()) == [
        "result[1][19] is 0.0, not 19.0"
    ]
    assert explain(HUGE * 2, HUGE, Tolerance())[0] == "result[0, 5] is 2.0, not 1.0"


def test_a_checks_generator_does_not_give_away_its_draws():
    rng = CheckGenerator(np.random.PCG64(3))
    first, second = crossed(rng).normal(), crossed(rng).normal()
    assert first == second != rng.normal()
    assert crossed(rng).normal() != first


def test_empty_folders_arrive_and_a_missing_file_stays_missing(tmp_path):
    (tmp_path / "data" / "cats").mkdir(parents=True)
    with ExitStack() as cleanup:
        data, cats, output = (
            unpack(pack(GivenPath.read(tmp_path / name, as_text=False))).written(cleanup)
            for name in ("data", "data/cats", "output.csv")
        )
        assert (data / "cats").is_dir()
        assert cats.is_dir()
        assert not output.exists()
