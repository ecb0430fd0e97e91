"""Finds the student's own line behind an error."""

from __future__ import annotations

import traceback
from types import FrameType
from typing import Iterable

STUDENT_FILE = "<submission>"
LONGEST_MESSAGE = 300


def student_place(frames: Iterable[tuple[FrameType, int]]) -> tuple[int | None, str]:
    """The line and function of the first of `frames` that runs the student's file."""
    for frame, line in frames:
        if frame.f_code.co_filename == STUDENT_FILE:
            return line, frame.f_code.co_name[:LONGEST_MESSAGE]
    return None, ""


def blame(error: BaseException) -> tuple[str, int | None, str]:
    """The message for `error`, and the student's line and function nearest to it."""
    if isinstance(error, SystemExit):
        text = "the code called exit()"
    elif isinstance(error, EOFError):
        text = "the code waited for input(), and nobody types during a test"
    elif isinstance(error, NotImplementedError):
        text = "this part is not written yet"
    else:
        text = str(error)
    message = f"{type(error).__name__}: {text}"[:LONGEST_MESSAGE].strip(": \n")
    line, function = student_place(reversed(list(traceback.walk_tb(error.__traceback__))))
    return message.encode("utf-8", "replace").decode(), line, function
