"""NumPy's and pandas' dtypes, as in `table.dtypes`. They cross as their names."""

from typing import Any

import numpy as np

from gradelab.values.kind import Compare, Convert, Kind, Mismatch, Tolerance
from gradelab.values.libraries import derives_from


class Dtypes(Kind):
    def owns(self, cls: type) -> bool:
        return issubclass(cls, np.dtype) or derives_from(cls, "pandas", "ExtensionDtype")

    def encode(self, value: Any, pack: Convert) -> str:
        return str(value)

    def compare(
        self, got: Any, expected: Any, tolerance: Tolerance, compare: Compare
    ) -> Mismatch | None:
        return compare(got, str(expected), tolerance)

    def stand_in(self, value: Any, expected: Any) -> str:
        return str(value)
