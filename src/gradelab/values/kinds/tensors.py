"""PyTorch's tensors and parameters, without their graph. Without PyTorch they arrive as arrays."""

from dataclasses import replace
from typing import Any

import numpy as np

from gradelab.values.budget import LIBRARY_OBJECT, spend
from gradelab.values.kind import Compare, Comparer, Convert, Kind, Mismatch, Tolerance
from gradelab.values.libraries import derives_from, library
from gradelab.values.numeric import as_array, explain_numbers

# Two right ways to compute a tensor differ by about this much.
_ROUNDING = {"float32": 1e-5, "complex64": 1e-5, "float16": 2e-3, "bfloat16": 1.6e-2}
_HALVES = ("float16", "bfloat16")


class Tensors(Kind):
    tags = ("tensor",)

    def owns(self, cls: type) -> bool:
        return derives_from(cls, "torch", "Tensor")

    def encode(self, value: Any, pack: Convert) -> Any:
        is_parameter = derives_from(type(value), "torch", "Parameter")
        has_gradient = value.is_leaf and value.grad is not None
        gradient = pack(as_array(value.grad).ravel()) if has_gradient else None
        contents = [_dtype(value), list(value.shape), pack(as_array(value).ravel())]
        return {"tensor": [*contents, value.requires_grad, is_parameter, gradient]}

    def decode(self, tag: str, body: Any, unpack: Convert) -> Any:
        match list(map(unpack, body)):
            case [str(dtype), list(shape), values, bool(learns), bool(is_parameter), gradient]:
                spend(LIBRARY_OBJECT // 16)
                if not (torch := library("torch")):
                    return _shaped(values, shape)[()]
                tensor = _tensor(torch, dtype, _shaped(values, shape))
                if is_parameter:
                    tensor = torch.nn.Parameter(tensor, requires_grad=learns)
                if gradient is not None:
                    tensor.grad = _tensor(torch, dtype, _shaped(gradient, shape))
                return tensor.requires_grad_(learns)
        raise ValueError("not a tensor")

    def compare(
        self, got: Any, expected: Any, tolerance: Tolerance, compare: Compare
    ) -> Mismatch | None:
        return compare(got, as_array(expected), _for_precision(tolerance, expected))

    def stand_in(self, value: Any, expected: Any) -> Any:
        return as_array(value)

    def explain(self, got: Any, expected: Any, comparer: Comparer) -> list[str]:
        tolerance = _for_precision(comparer.tolerance, expected)
        return explain_numbers(got, expected, replace(comparer, tolerance=tolerance))

    def outline(self, value: Any) -> str | None:
        return str(tuple(value.shape)) if value.ndim else None

    def show(self, value: Any, digits: int, show: Convert) -> str:
        return f"tensor({show(as_array(value))})"

    def protected(self, body: Any) -> Any:
        """Asking for a gradient, or filling it in, changes no value."""
        return body[:3]


def _dtype(tensor: Any) -> str:
    return str(tensor.dtype).removeprefix("torch.")


def _shaped(values: Any, shape: list[Any]) -> np.ndarray:
    if type(values) is not np.ndarray or values.dtype.kind not in "biufc":
        raise ValueError("not a tensor")
    array = values.reshape(shape)
    spend(int(np.prod([side for side in array.shape if side])))
    return array


def _tensor(torch: Any, dtype: str, array: np.ndarray) -> Any:
    tensor = torch.from_numpy(array)
    return tensor.to(getattr(torch, dtype)) if dtype in _HALVES else tensor


def _for_precision(tolerance: Tolerance, expected: Any) -> Tolerance:
    """The default is widened by the expected tensor's precision, never by the student's."""
    rounding = _ROUNDING.get(_dtype(expected))
    if rounding is None or tolerance != Tolerance():
        return tolerance
    sizes = abs(as_array(expected))
    scale = min(1.0, float(sizes.max(initial=0, where=np.isfinite(sizes))))
    return Tolerance(rounding, max(tolerance.atol, rounding * scale))
