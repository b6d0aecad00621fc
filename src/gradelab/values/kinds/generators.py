"""NumPy's random generators. Each function that is given one starts from the same state."""

import hashlib
from typing import Any

import numpy as np

from gradelab.values.budget import LIBRARY_OBJECT, spend
from gradelab.values.kind import Compare, Convert, Kind, Mismatch, Tolerance
from gradelab.values.libraries import derives_from


class GeneratorSource:
    """A check's `rng`. As an argument, it gives a generator that tells nothing of its own draws."""

    def as_argument(self) -> Any:
        raise NotImplementedError


def seeded_by(state: Any) -> int:
    return int.from_bytes(hashlib.sha256(str(state).encode()).digest())


class Generators(Kind):
    tags = ("generator",)

    def owns(self, cls: type) -> bool:
        is_numpys = derives_from(cls, "numpy", "Generator", "RandomState")
        return is_numpys or issubclass(cls, GeneratorSource)

    def encode(self, value: Any, pack: Convert) -> Any:
        return {"generator": pack(_state(value))}

    def decode(self, tag: str, body: Any, unpack: Convert) -> Any:
        spend(LIBRARY_OBJECT)
        state = unpack(body)
        if not _is_sound(state):
            raise ValueError("not a generator's state")
        # The seed is what `spawn` starts from.
        bits = getattr(np.random, state["bit_generator"])(seeded_by(body))
        if "gauss" not in state:
            bits.state = state
            return np.random.Generator(bits)
        legacy = np.random.RandomState(bits)
        legacy.set_state(state)
        return legacy

    def compare(
        self, got: Any, expected: Any, tolerance: Tolerance, compare: Compare
    ) -> Mismatch | None:
        if not self.owns(type(got)):
            return Mismatch.WRONG_TYPE
        return compare(_state(got), _state(expected), Tolerance(0, 0))

    def show(self, value: Any, digits: int, show: Convert) -> str:
        return "a random generator"

    def protected(self, body: Any) -> Any:
        return None


def _state(generator: Any) -> Any:
    if isinstance(generator, GeneratorSource):
        generator = generator.as_argument()
    if isinstance(generator, np.random.RandomState):
        return generator.get_state(legacy=False)
    return generator.bit_generator.state


def _is_sound(state: Any) -> bool:
    """NumPy trusts a state: a forged one could read past a buffer, or give only zeros for ever."""
    match state:
        case {"bit_generator": "PCG64" | "PCG64DXSM", "state": {"inc": int(increment)}}:
            return increment % 2 == 1
        case {"bit_generator": "MT19937", "state": {"key": np.ndarray() as key, "pos": int(at)}}:
            return key.dtype == np.uint32 and 0 <= at <= 624 and len(np.unique(key[:624])) > 312
        case {"bit_generator": "Philox", "buffer_pos": int(at)}:
            return 0 <= at <= 4
        case {"bit_generator": "SFC64"}:
            return True
    return False
