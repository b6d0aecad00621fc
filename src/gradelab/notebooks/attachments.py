"""Pictures pasted into a Markdown cell."""

import re
from collections.abc import Mapping
from typing import Any

PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml")
_BASE64 = re.compile(r"[A-Za-z0-9+/=]+")


def pictures(attachments: Mapping[str, Any]) -> dict[str, dict[str, str]]:
    """Those that are well-formed pictures, each in one format."""
    kept = {}
    for name, bundle in attachments.items():
        if not isinstance(bundle, dict):
            continue
        for mime in PICTURE_TYPES:
            value = bundle.get(mime, "")
            lines = value if isinstance(value, list) else [value]
            data = "".join("".join(map(str, lines)).split())
            if _BASE64.fullmatch(data):
                kept[name] = {mime: data}
                break
    return kept


def picture_urls(attachments: Mapping[str, Any]) -> dict[str, str]:
    """A data URL for each address by which the cell's text can name a picture."""
    return {
        f"attachment:{name}": f"data:{mime};base64,{data}"
        for name, bundle in pictures(attachments).items()
        for mime, data in bundle.items()
    }
