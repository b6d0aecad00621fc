"""pandas' DataFrames, Series, indexes and arrays. Without pandas they arrive as arrays."""

from collections.abc import Mapping
from typing import Any

from gradelab.values.kind import Compare, Comparer, Convert, Kind, Mismatch, Tolerance
from gradelab.values.kinds.opaque import Opaque
from gradelab.values.libraries import derives_from, library
from gradelab.values.tables import comparing, encoding, plain, showing


class Tables(Kind):
    tags = ("frame", "series", "index", "column")

    def owns(self, cls: type) -> bool:
        return derives_from(cls, "pandas", "DataFrame", "Series", "Index", "ExtensionArray")

    def encode(self, value: Any, pack: Convert) -> Any:
        return encoding.Encoder(library("pandas"), pack).table(value)

    def decode(self, tag: str, body: Any, unpack: Convert) -> Any:
        if pandas := library("pandas"):
            return encoding.Decoder(pandas, unpack).table(tag, body)
        cells = plain.without_pandas(tag, body, unpack)
        return Opaque("pandas") if cells is None else cells

    def compare(
        self, got: Any, expected: Any, tolerance: Tolerance, compare: Compare
    ) -> Mismatch | None:
        comparer = Comparer(lambda own, right: compare(own, right, tolerance), str, tolerance)
        return comparing.compare_tables(got, expected, comparer)

    def stand_in(self, value: Any, expected: Any) -> Any:
        return plain.without_labels(value)

    def explain(self, got: Any, expected: Any, comparer: Comparer) -> list[str]:
        return showing.explain_tables(got, expected, comparer)

    def show(self, value: Any, digits: int, show: Convert) -> str:
        return showing.show_table(value, show)

    def laid_out(self, value: Any, show: Convert) -> str | None:
        return showing.lay_out_table(value, show)

    def counts(self, value: Any) -> Mapping[str, int]:
        return dict(zip(("rows", "columns"), value.shape, strict=False))
