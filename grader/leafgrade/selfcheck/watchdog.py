"""Keeps a student's code from hanging the sample test or flooding its output."""

from __future__ import annotations

import io
import os
import sys
import threading
import time
import traceback
from contextlib import contextmanager
from typing import Callable, Iterator

from leafgrade.selfcheck.blame import student_place
from leafgrade.selfcheck.console import Console


class Watchdog:
    """Reports from a thread and ends the process: a bare `except:` would swallow an exception."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._watched: tuple[float, Callable[[int | None], None]] | None = None
        self._student_thread = threading.get_ident()
        threading.Thread(target=self._watch, daemon=True).start()

    @contextmanager
    def guard(self, on_timeout: Callable[[int | None], None]) -> Iterator[Console]:
        """Run student code with no keyboard and its prints captured."""
        streams = sys.stdin, sys.stdout, sys.stderr
        printed = Console()
        sys.stdin, sys.stdout, sys.stderr = io.StringIO(), printed, printed
        self._watched = time.monotonic() + self._seconds, on_timeout
        try:
            yield printed
        finally:
            self._watched = None
            sys.stdin, sys.stdout, sys.stderr = streams

    def _watch(self) -> None:
        while True:
            time.sleep(0.2)
            watched = self._watched
            if watched and time.monotonic() > watched[0]:
                frame = sys._current_frames()[self._student_thread]
                watched[1](student_place(traceback.walk_stack(frame))[0])
                os._exit(1)
