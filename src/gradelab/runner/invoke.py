"""Call one function on fresh copies of its arguments, and describe what happened as plain data."""

import errno
import traceback
from dataclasses import asdict, dataclass
from typing import Any, Self

from gradelab.runner.wire import Garbage, pack, unpack

_MESSAGE_CHARACTERS = 500


@dataclass(frozen=True)
class Raised:
    kind: str
    message: str
    file: str = ""
    line: int = 0
    """With `file`, the innermost place in the student's own code."""

    @classmethod
    def from_data(cls, data: Any) -> Self:
        match data:
            case {"kind": str(kind), "message": str(text), "file": str(file), "line": int(line)}:
                return cls(kind[:80], text[:_MESSAGE_CHARACTERS], file, line)
        raise Garbage("not an error")


@dataclass(frozen=True)
class Reply:
    value: Any = None
    error: Raised | None = None
    changed: tuple[int, ...] = ()
    """The positions of the arguments that the function modified."""

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        match data:
            case {"error": error}:
                return cls(error=Raised.from_data(error))
            case {"value": value, "changed": list(changed)} if all(type(i) is int for i in changed):
                return cls(unpack(value), changed=tuple(changed))
        raise Garbage("not a reply")

    def to_data(self) -> dict[str, Any]:
        if self.error:
            return {"error": asdict(self.error)}
        return {"value": pack(self.value), "changed": list(self.changed)}


def limit_behind(error: BaseException) -> str | None:
    """The name of the limit that the operating system reported through this error."""
    if isinstance(error, MemoryError):
        return "memory_mb"
    if isinstance(error, OSError) and error.errno == errno.EFBIG:
        return "disk_mb"
    return None


def describe(error: BaseException, namespace: dict[str, Any]) -> dict[str, Any]:
    file, line = "", 0
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals is namespace:
            file, line = frame.f_code.co_filename, number or 0
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    return asdict(Raised(type(error).__name__, str(message)[:_MESSAGE_CHARACTERS], file, line))


def invoke(
    namespace: dict[str, Any], function: str, packed: list[Any], catch: type[BaseException]
) -> dict[str, Any]:
    arguments = unpack(packed)
    try:
        if function not in namespace:
            raise NameError(f"name {function!r} is not defined")
        value = pack(namespace[function](*arguments))
    except catch as error:
        if limit := limit_behind(error):
            return {"limit": limit}
        return {"error": describe(error, namespace)}
    # Compared as text, in which NaN equals NaN.
    after = [pack(argument) for argument in arguments]
    changed = [i for i, was in enumerate(packed) if was != after[i] and str(was) != str(after[i])]
    return {"value": value, "changed": changed}
