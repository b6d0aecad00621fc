"""A large DataFrame's way across the wall, against pandas' own round trip."""

import io
import pickle
import timeit
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.rows import Row, against
from gradelab.runner.messages import Returned
from gradelab.runner.wire import frame, read_frame
from gradelab.values.compare import alike
from gradelab.values.kind import Tolerance
from gradelab.values.packing import pack, unpack

_ROWS, _RUNS = 100_000, 7


def rows(scratch: Path) -> Iterator[Row]:
    for name, table in samples().items():
        work = f"a {name} DataFrame of 100,000 rows crosses and is compared"
        yield against(work, *seconds(table), 0.2, "pickle and `assert_frame_equal`")


def samples() -> dict[str, pd.DataFrame]:
    rng = np.random.default_rng(0)
    mixed = {
        "id": np.arange(_ROWS),
        "price": np.where(rng.random(_ROWS) < 0.1, np.nan, rng.random(_ROWS)),
        "paid": rng.random(_ROWS) < 0.5,
        "day": pd.date_range("2027-01-01", periods=_ROWS, freq="min"),
        "shop": pd.Categorical(rng.choice(["north", "south", "east"], _ROWS)),
        "name": [f"customer {number}" for number in rng.integers(5000, size=_ROWS)],
    }
    return {"numeric": pd.DataFrame(rng.normal(size=(_ROWS, 10))), "mixed": pd.DataFrame(mixed)}


def seconds(table: pd.DataFrame) -> tuple[float, float]:
    """Ours, and pandas'."""

    def ours() -> None:
        message, _ = read_frame(io.BytesIO(frame(Returned(pack(table)))).read)
        if not alike(unpack(message.value), table, Tolerance()):
            raise RuntimeError("The table did not arrive whole.")

    def theirs() -> None:
        pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(table)), table)

    return _best(ours), _best(theirs)


def _best(work: Callable[[], None]) -> float:
    return min(timeit.repeat(work, number=1, repeat=_RUNS))
