"""What came of a call, or of a statement, as the grader holds it."""

import errno
import linecache
import re
import traceback
from collections.abc import Callable, Collection
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum, auto
from types import FrameType
from typing import Any, NamedTuple, Self

from gradelab.model.feedback import Fault, Feedback
from gradelab.runner.messages import Failed, Message, Request, Returned, UsedForbidden
from gradelab.runner.printed import MOST_CHARACTERS
from gradelab.runner.refusals import Refusal, refusal_behind
from gradelab.values.kind import Garbage
from gradelab.values.packing import Packer, pack, unpack
from gradelab.values.pictures import unpack_picture

_MESSAGE_CHARACTERS = 500
_MOST_FRAMES = 10
_NAME_AND_SHAPE = re.compile(r"\w{1,40} \([\d, ]{1,30}\)")


class Cause(StrEnum):
    """What lies behind an error, where that is more than its type says."""

    OTHER = auto()
    ABSENT = auto()
    """The code does not define what the check asks for."""
    SIGNATURE = auto()
    """The function cannot take the check's arguments."""
    UNDEFINED_NAME = auto()


class Frame(NamedTuple):
    file: str
    line: int
    function: str


@dataclass(frozen=True)
class Raised:
    kind: str
    message: str
    file: str = ""
    line: int = 0
    """With `file`, the innermost place in the student's own code."""
    cause: Cause = Cause.OTHER
    name: str = ""
    """The name that was undefined."""
    refusal: Refusal | None = None
    builtin: str | None = None
    """The nearest of Python's own classes that the error's class comes from."""
    shapes: tuple[tuple[str, str], ...] = ()
    """Of the arrays that the line names."""
    traceback: tuple[Frame, ...] = ()
    """Within the student's own code, the innermost last. A recursion's lines come once."""

    def as_feedback(
        self, place: Feedback | None, *, with_message: bool, with_kind: bool = True
    ) -> Feedback:
        if with_message and self.message:
            error = Fault.ERROR_WITH_MESSAGE.filled(kind=self.kind, message=self.message)
        elif with_kind:
            error = Fault.ERROR_KIND.filled(kind=self.kind)
        else:
            error = Fault.UNNAMED_ERROR.filled()
        if place:
            error = Fault.ERROR_AT.filled(error=error, place=place)
        if self.refusal:
            error = Fault.ERROR_FROM_REFUSAL.filled(error=error, refusal=self.refusal.feedback)
        return error

    @classmethod
    def from_data(cls, data: Any) -> Self:
        match data:
            case {"kind": str(kind), "message": str(text), "file": str(file), "line": int(line)}:
                cause = next((c for c in Cause if c == data.get("cause")), Cause.OTHER)
                name = str(data.get("name", ""))[:80]
                builtin = str(data.get("builtin") or kind)[:80]
                refusal = next((r for r in Refusal if r == data.get("refusal")), None)
                text, shapes = text[:_MESSAGE_CHARACTERS], _well_formed(data.get("shapes"))
                error = cls(kind[:80], text, file, line, cause, name, refusal, builtin, shapes)
                return replace(error, traceback=_frames(data.get("traceback")))
        raise Garbage("not an error")


@dataclass(frozen=True)
class Reply:
    value: Any = None
    error: Raised | None = None
    changed: tuple[int, ...] = ()
    """The positions of the arguments that the function modified."""
    forbidden: UsedForbidden | None = None
    after: dict[int, Any] = field(default_factory=dict)
    """What the arguments at those positions are now, where changing them is allowed."""
    changed_arrays: list[Any] = field(default_factory=list)
    picture: bytes | None = None
    printed: str = ""
    """During the call. It may quote any input so far, so not for students after a hidden one."""

    @classmethod
    def of(cls, answer: Message, request: Request, packer: Packer) -> Self:
        """An object stays opaque unless one was asked for: it could pose as the wanted data."""
        reply = cls._from_message(answer, packer.unpack if request.objects else unpack)
        if isinstance(answer, Returned | Failed) and answer.printed:
            text = answer.printed[:MOST_CHARACTERS].encode(errors="replace").decode()
            return replace(reply, printed=text)
        return reply

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls._from_message(Failed(**data) if "error" in data else Returned(**data), unpack)

    @classmethod
    def _from_message(cls, message: Message, read: Callable[[Any], Any]) -> Self:
        match message:
            case Returned(value, changed, after) if all(type(place) is int for place in changed):
                now = dict(zip(changed, unpack(after), strict=False)) if after else {}
                arrays = unpack(message.changed_arrays) if message.changed_arrays else []
                picture = unpack_picture(message.picture) if message.picture else None
                places = tuple(changed)
                return cls(
                    read(value), changed=places, after=now, changed_arrays=arrays, picture=picture
                )
            case Failed(error):
                return cls(error=Raised.from_data(error))
            case UsedForbidden():
                return cls(forbidden=message)
        raise Garbage("not a reply")

    def to_data(self) -> dict[str, Any]:
        """All that is needed to know the reply again, and nothing of the code behind it."""
        if self.error:
            known = asdict(Raised(self.error.kind, self.error.message))
            return {
                "error": {name: value for name, value in known.items() if value not in (None, ())}
            }
        return {"value": pack(self.value), "changed": list(self.changed)}


def refusal_to_answer(error: Exception, message: str) -> Failed:
    """For student code. The error's own text could quote the instructor's."""
    return Failed(asdict(Raised(_builtin(error), message)))


def _builtin(error: BaseException) -> str:
    return next(cls.__name__ for cls in type(error).__mro__ if cls.__module__ == "builtins")


def limit_behind(error: BaseException) -> str | None:
    """The name of the limit that the operating system reported through this error."""
    if isinstance(error, MemoryError):
        return "memory_mb"
    if isinstance(error, OSError) and error.errno in (errno.EFBIG, errno.ENOSPC, errno.EDQUOT):
        return "disk_mb"
    return None


def describe(
    error: BaseException, namespace: dict[str, Any], modules: Collection[str] = ()
) -> dict[str, Any]:
    """`modules` are those that count as the student's own code, besides the notebook."""
    file, line, innermost = "", 0, None
    frames: list[Frame] = []
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals is namespace or frame.f_globals.get("__name__") in modules:
            file, line, innermost = frame.f_code.co_filename, number or 0, frame
            place = Frame(file, line, frame.f_code.co_qualname)
            frames = [*(other for other in frames if other != place), place]
    message = str(error.msg if isinstance(error, SyntaxError) else error)[:_MESSAGE_CHARACTERS]
    name = str(error.name or "") if type(error) is NameError else ""
    cause = Cause.UNDEFINED_NAME if name else Cause.OTHER
    refusal = refusal_behind(error)
    raised = Raised(
        type(error).__name__, message, file, line, cause, name, refusal, _builtin(error)
    )
    shapes = _shapes(innermost, line) if innermost else ()
    return asdict(replace(raised, shapes=shapes, traceback=tuple(frames[-_MOST_FRAMES:])))


def _frames(data: Any) -> tuple[Frame, ...]:
    frames = data[-_MOST_FRAMES:] if isinstance(data, list | tuple) else ()
    return tuple(
        Frame(frame[0][:_MESSAGE_CHARACTERS], frame[1], frame[2][:80])
        for frame in frames
        if isinstance(frame, list | tuple) and list(map(type, frame)) == [str, int, str]
    )


def _shapes(frame: FrameType, line: int) -> tuple[tuple[str, str], ...]:
    words = re.findall(r"(?<![.\w])[^\W\d]\w*", linecache.getline(frame.f_code.co_filename, line))
    values = {word: frame.f_locals.get(word) for word in words}
    shapes = {word: getattr(v, "shape", None) for word, v in values.items() if hasattr(v, "ndim")}
    return tuple(
        (w, str(tuple(shape))) for w, shape in shapes.items() if isinstance(shape, tuple) and shape
    )


def _well_formed(shapes: Any) -> tuple[tuple[str, str], ...]:
    pairs = shapes[:6] if isinstance(shapes, list | tuple) else ()
    return tuple(
        (pair[0], pair[1])
        for pair in pairs
        if isinstance(pair, list | tuple) and list(map(type, pair)) == [str, str]
        if _NAME_AND_SHAPE.fullmatch(" ".join(pair))
    )
