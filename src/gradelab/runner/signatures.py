"""Call a function by position or, for arguments that it takes only so, by the stub's names."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any


class WrongSignature(Exception):
    pass


def call_fitting(
    function: Callable[..., Any], arguments: list[Any], named: dict[str, Any], names: Sequence[str]
) -> Any:
    try:
        return function(*arguments, **named)
    except TypeError as error:
        if _accepts(function, arguments, named) is not False:
            raise
        problem = str(error)
    if len(names) < len(arguments):
        raise WrongSignature(problem)
    for count in reversed(range(len(arguments))):
        keywords = dict(zip(names[count:], arguments[count:], strict=False)) | named
        if _accepts(function, arguments[:count], keywords):
            return function(*arguments[:count], **keywords)
    raise WrongSignature(problem)


def _accepts(function: Any, arguments: list[Any], keywords: dict[str, Any]) -> bool | None:
    """None where there is no signature to tell by."""
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        return None
    try:
        signature.bind(*arguments, **keywords)
    except TypeError:
        return False
    return True
