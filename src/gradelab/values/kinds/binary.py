"""Bytes."""

from typing import Any

from gradelab.values.blobs import pack_bytes, unpack_bytes
from gradelab.values.kind import Convert, Kind


class Binary(Kind):
    tags = ("bytes", "bytearray")

    def owns(self, cls: type) -> bool:
        return issubclass(cls, bytes | bytearray)

    def encode(self, value: Any, pack: Convert) -> Any:
        tag = "bytearray" if isinstance(value, bytearray) else "bytes"
        return {tag: pack_bytes(bytes(memoryview(value)))}

    def decode(self, tag: str, body: Any, unpack: Convert) -> bytes | bytearray:
        return unpack_bytes(body) if tag == "bytes" else bytearray(unpack_bytes(body))
