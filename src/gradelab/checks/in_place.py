"""For an exercise whose function may change its arguments."""

from typing import Any

import numpy as np

from gradelab.runner.messages import Request
from gradelab.runner.replies import Reply
from gradelab.values.packing import unpack


def arguments_after(request: Request, reply: Reply) -> Any:
    """As the call left them. A single one is given as it is."""
    values = [reply.after.get(i, unpack(packed)) for i, packed in enumerate(request.arguments)]
    return values[0] if len(values) == 1 else tuple(values)


def write_back(original: Any, changed: Any) -> bool:
    """Change the check's own array, list or dict as the function changed its copy."""
    if type(original) is not type(changed):
        return False
    if isinstance(original, np.ndarray) and original.shape == changed.shape:
        original[...] = changed
    elif isinstance(original, list | tuple):
        kept = [
            old if write_back(old, new) else new
            for old, new in zip(original, changed, strict=False)
        ]
        if isinstance(original, list):
            original[:] = kept + changed[len(kept) :]
    elif isinstance(original, dict):
        items = {
            k: original[k] if write_back(original.get(k), v) else v for k, v in changed.items()
        }
        original.clear()
        original.update(items)
    else:
        return False
    return True
