"""A value of every kind, in each of its forms."""

import json
from collections import namedtuple
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import torch
from matplotlib.figure import Figure
from scipy import sparse

from gradelab.values.blobs import Blob
from gradelab.values.compare import difference
from gradelab.values.kind import Tolerance
from gradelab.values.packing import pack, unpack

Fit = namedtuple("Fit", "slope intercept")


@dataclass(frozen=True)
class Split:
    feature: int
    threshold: float


def crossed(value):
    return unpack(pack(value))


def stored(value):
    """As checks.json holds it."""
    return json.loads(json.dumps(pack(value), default=Blob.as_text))


def after_crossing(got, expected, up_to=lambda value: value):
    return difference(up_to(crossed(got)), up_to(crossed(expected)), Tolerance())


def drawn(draw):
    axes = Figure(figsize=(2, 2)).add_subplot()
    draw(axes)
    return axes


def _with_gradient():
    weights = torch.nn.Parameter(torch.ones(2, 2))
    weights.sum().backward()
    return weights


DAYS = pd.date_range("2027-03-27", periods=3)
COLUMNS = {
    "int": pd.Series([1, 2, 3], dtype="int32"),
    "float": pd.Series([0.5, np.nan, np.inf]),
    "bool": pd.Series([True, False, True]),
    "nullable": pd.Series([2**60 + 1, None, 3], dtype="Int64"),
    "boolean": pd.Series([True, None, False], dtype="boolean"),
    "string": pd.Series(["a", None, "c"], dtype="string"),
    "str": pd.Series(["a", np.nan, "é"]),
    "object": pd.Series([(1, 2), "b", date(2027, 1, 1)], dtype=object),
    "date": pd.Series([DAYS[0], pd.NaT, DAYS[2]]),
    "zoned": pd.Series(DAYS.tz_localize("Europe/Paris")),
    "duration": pd.Series(DAYS - DAYS[0]),
    "period": pd.Series(DAYS.to_period("D")),
    "interval": pd.Series(pd.interval_range(0, 3)),
    "bin": pd.Series(pd.cut([1, 5, 99], [0, 2, 10])),
    "category": pd.Series(pd.Categorical(["lo", None, "hi"], ["lo", "hi", "unused"], True)),
}
TABLES = [
    *COLUMNS.values(),
    *(pd.Index(column, name="key") for column in COLUMNS.values()),
    pd.DataFrame(COLUMNS),
    pd.DataFrame(COLUMNS).iloc[:0],
    pd.DataFrame(),
    pd.DataFrame(np.ones((2, 3000), "i1")),
    pd.Series([[1, 2], {"a": 1}]),
    pd.DataFrame(np.eye(3), DAYS, ["a", "a", "b"]),
    pd.DataFrame(COLUMNS).set_index(["str", "zoned", "bin"])[["int"]].T,
    pd.Series([1, 2], pd.date_range("2027-01-01", periods=2, freq="MS"), name=("a", 1)),
    pd.MultiIndex.from_product([["a", "b"], [1, 2]], names=["x", None]),
    pd.cut([1, 5], 2),
]
SCALARS = [
    DAYS[0],
    pd.Timestamp("2027-01-01 00:00:00.000000001", tz="Asia/Tokyo"),
    pd.Timedelta("1 day 2 ns"),
    pd.Period("2027Q1"),
    pd.Interval(0.5, 2, "left"),
    pd.NA,
    pd.NaT,
    date(2027, 1, 1),
    datetime(2027, 10, 31, 2, 30, tzinfo=ZoneInfo("Europe/Paris"), fold=1),
    datetime(2027, 1, 1, tzinfo=UTC),
    time(1, 2, 3, 4, timezone(timedelta(hours=2))),
    timedelta(-1, 2, 3),
    np.datetime64("2027-01"),
    np.timedelta64(3, "h"),
    Decimal("1.10"),
    b"\0bytes",
    bytearray(b"more"),
    {frozenset({1, 2}): {date(2027, 1, 1)}},
    Fit(1.5, [2]),
    Split(1, 0.5),
]
OTHERS = [
    np.array([["2027-01-01", "NaT"]], "datetime64[ns]"),
    np.array(["a", "bc"]),
    pd.DataFrame(COLUMNS).dtypes,
    np.arange(6.0).reshape(2, 3),
    *(sparse.csr_array(np.eye(3, k=1)).asformat(f) for f in ("csr", "csc", "dia", "lil", "bsr")),
    sparse.dok_matrix(np.eye(2, dtype=int)),
    sparse.coo_array(np.array([0, 2.5])),
    torch.tensor(1.5, requires_grad=True),
    torch.ones(2, 3, dtype=torch.bfloat16),
    torch.ones(0, 3, dtype=torch.float16),
    torch.arange(3),
    _with_gradient(),
    np.random.default_rng(1),
    np.random.RandomState(1),
    np.random.Generator(np.random.Philox(1)),
    np.random.Generator(np.random.SFC64(1)),
    drawn(lambda a: (a.plot([1, 2]), a.scatter([1], [2]), a.bar(["a"], [1]), a.imshow([[1]]))),
]
SAMPLES = [*TABLES, *SCALARS, *OTHERS]
