"""Why a student's code gave no result, and on which of its lines."""

from __future__ import annotations

import traceback
from types import FrameType
from typing import Iterable, NamedTuple

STUDENT_FILE = "<submission>"
LONGEST_MESSAGE = 300


class Failure(NamedTuple):
    verdict: str  # one of model.Verdict
    message: str = ""
    line: int | None = None
    function: str = ""


class CannotRun(Exception):
    """The file, or the part of it that a case needs, did not load."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.message)
        self.failure = failure


def student_place(frames: Iterable[tuple[FrameType, int]]) -> tuple[int | None, str]:
    """The line and function of the first of `frames` that runs the student's file."""
    for frame, line in frames:
        if frame.f_code.co_filename == STUDENT_FILE:
            return line, frame.f_code.co_name[:LONGEST_MESSAGE]
    return None, ""


def failure_of(error: BaseException) -> Failure:
    """The words for `error`, and the student's line and function nearest to it."""
    if isinstance(error, CannotRun):
        return error.failure
    if isinstance(error, SystemExit):
        text = "the code called exit()"
    elif isinstance(error, EOFError):
        text = "the code waited for input(), and nobody types during a test"
    elif isinstance(error, NotImplementedError):
        text = "this part is not written yet"
    elif isinstance(error, ImportError):
        text = str(error).partition(" (")[0]  # what follows is a path on this machine
    else:
        text = str(error)
    message = f"{type(error).__name__}: {text}"[:LONGEST_MESSAGE].strip(": \n")
    return Failure(
        "out-of-memory" if isinstance(error, MemoryError) else "error",
        message.encode("utf-8", "replace").decode(),
        *student_place(reversed(list(traceback.walk_tb(error.__traceback__)))),
    )
