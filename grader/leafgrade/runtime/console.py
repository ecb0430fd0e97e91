"""A stand-in for the console while student code runs."""

from __future__ import annotations

import io
from typing import Any

KEPT_CHARACTERS = 1500


class _Sink(io.BytesIO):
    def write(self, data: Any) -> int:
        return len(data)

    def close(self) -> None:
        """A student's own wrapper around `sys.stdout.buffer` would close it when dropped."""


class Console(io.TextIOWrapper):
    """Keeps the start of what is printed. It is a real text stream, as files may reconfigure it."""

    def __init__(self) -> None:
        super().__init__(_Sink(), encoding="utf-8")
        self.text = ""

    def write(self, text: str) -> int:
        self.text += text[: KEPT_CHARACTERS - len(self.text)]
        return len(text)
