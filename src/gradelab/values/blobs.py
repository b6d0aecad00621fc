"""Bytes inside a packed value: base64 when they are few, raw when they are many."""

import hashlib
from binascii import a2b_base64, b2a_base64
from typing import Any

_RAW_FROM_BYTES = 1 << 13


class Blob:
    """Travels beside a message's JSON. No dataclass, since `asdict` would take it apart."""

    def __init__(self, data: bytes) -> None:
        self.data = data

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Blob) and self.data == other.data

    def __hash__(self) -> int:
        return hash(self.data)

    def __repr__(self) -> str:
        # Packed values are told apart by their text.
        return f"Blob({hashlib.sha256(self.data).hexdigest()})"

    def as_text(self) -> str:
        return b2a_base64(self.data, newline=False).decode()


def pack_bytes(data: bytes) -> str | Blob:
    return Blob(data) if len(data) >= _RAW_FROM_BYTES else b2a_base64(data, newline=False).decode()


def unpack_bytes(packed: Any) -> bytes:
    return packed.data if isinstance(packed, Blob) else a2b_base64(packed)
