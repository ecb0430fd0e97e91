"""Holds student code at home to the sandbox's limits of time, memory and disk."""

from __future__ import annotations

import faulthandler
import os
import sys
import threading
import time
import traceback
from contextlib import contextmanager
from types import FrameType
from typing import Callable, Iterator

from leafgrade.runtime.failures import Failure, student_place
from leafgrade.runtime.limits import (
    INTERPRETER_MB,
    SLEEP_FACTOR,
    WALL_FACTOR,
    is_overfull,
    slowness,
)
from leafgrade.runtime.process import Process

TICK = 0.1  # seconds between checks
WAITING_CALLS = {"sleep", "wait", "acquire", "join"}


class Watchdog:
    """Reports from a thread and ends the process: a bare `except:` would swallow an exception."""

    def __init__(
        self, allowed: float, memory_mb: int, process: Process, report: Callable[[Failure], None]
    ) -> None:
        self.seconds = 0.0  # of CPU time, as counted when student code last returned
        self._allowed = allowed
        self._longest_wait = WALL_FACTOR * max(allowed, 1)
        self._memory_mb = memory_mb
        self._free_mb = max(INTERPRETER_MB, _peak_memory_mb())  # with the lab's packages and data
        self._process = process
        self._report = report
        self._started: float | None = None
        self._checks_asleep = 0
        self._student_thread = threading.get_ident()
        self._checking = threading.Lock()
        threading.Thread(target=self._watch, daemon=True).start()

    @contextmanager
    def watching(self, seconds_so_far: float = 0) -> Iterator[None]:
        if not seconds_so_far:
            self._checks_asleep = 0
        started = self._started = time.process_time() - seconds_so_far
        # One long call into C keeps our thread from running, but not this timer.
        faulthandler.dump_traceback_later(self._longest_wait, exit=True, file=2)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()
            with self._checking:  # so that only one of the two threads answers for a test
                self._started = None
            self.seconds = time.process_time() - started

    def over_a_limit(self) -> Failure | None:
        """Of those that are not about time."""
        if _peak_memory_mb() > self._memory_mb + self._free_mb:
            return Failure("out-of-memory", f"It used over {self._memory_mb} MB of memory.")
        if is_overfull(self._process.scratch, self._process.data):
            return Failure("stopped", "It wrote too much to disk.")
        return None

    def _watch(self) -> None:
        while True:
            before = time.process_time()
            time.sleep(TICK)
            with self._checking:
                if self._started is None:
                    continue
                now, frame = time.process_time(), sys._current_frames()[self._student_thread]
                self._checks_asleep += now - before < TICK / 2 and _may_be_waiting(frame)
                failure = self._out_of_time(now - self._started) or self.over_a_limit()
                if failure:
                    line, function = student_place(traceback.walk_stack(frame))
                    self._report(failure._replace(line=line, function=function))
                    os._exit(1)

    def _out_of_time(self, used: float) -> Failure | None:
        allowed = self._allowed
        if used > allowed and used > allowed * slowness():
            message = f"It did not finish in {allowed:g} s of CPU time: an endless loop?"
        elif self._checks_asleep * TICK > SLEEP_FACTOR * allowed:
            message = "It kept sleeping or waiting."
        else:
            return None
        return Failure("out-of-time", message)


def _may_be_waiting(frame: FrameType) -> bool:
    """No portable call tells a thread that sleeps from one that waits for a busy processor."""
    return not WAITING_CALLS.isdisjoint(frame.f_code.co_names)


def _peak_memory_mb() -> float:
    if sys.platform == "win32":
        return 0
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1 << 20 if sys.platform == "darwin" else 1 << 10)
