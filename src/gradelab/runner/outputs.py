"""Keep what a cell prints and shows, in the student's process."""

import base64
import io
import json
from collections.abc import Callable
from typing import Any

from gradelab.model.limits import MEGABYTE, Limits


class Outputs:
    """What one cell has shown, cut at the limits."""

    def __init__(self, limits: Limits) -> None:
        self.items: list[dict[str, Any]] = []
        self._text_left = int(limits.output_kb * 1024)
        self._is_cut = False
        self._figures_left = limits.result_mb * MEGABYTE / 2

    def write(self, stream: str, text: str) -> None:
        if self._is_cut or not text:
            return
        encoded = text[: self._text_left + 1].encode(errors="replace")
        kept = encoded[: self._text_left]
        self._text_left -= len(kept)
        self._is_cut = len(kept) < len(encoded)
        text = kept.decode(errors="ignore")
        if self._is_cut:
            text += "\n[output cut at the limit output_kb]\n"
        if self.items and self.items[-1].get("stream") == stream:
            self.items[-1]["text"] += text
        else:
            self.items.append({"stream": stream, "text": text})

    def show(self, kind: str, bundle: dict[str, Any]) -> None:
        data = {
            mime: base64.b64encode(value).decode() if isinstance(value, bytes) else value
            for mime, value in bundle.items()
            if isinstance(value, str | bytes)
        }
        size = len(json.dumps(data))
        if size > self._figures_left:
            self.write("stdout", "[a display was dropped at the limit result_mb]\n")
        else:
            self._figures_left -= size
            self.items.append({kind: data})


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, write: Callable[[str], None]) -> None:
        self._write = write

    def write(self, text: str) -> int:
        self._write(text)
        return len(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1  # Leads nowhere, but lets the stream be handed to a subprocess.
