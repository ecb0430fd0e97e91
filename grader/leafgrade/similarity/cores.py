"""Spreads the reading of a large class over the cores, as `grade` spreads its work."""

import gc
import multiprocessing
import signal
from collections.abc import Callable, Iterator
from typing import TypeVar

Answer = TypeVar("Answer")

_FILES_A_PROCESS = 250  # fewer do not repay its start
_FILES_AT_ONCE = 25


def on_cores(read: Callable[[bytes], Answer], sources: list[bytes], cores: int) -> Iterator[Answer]:
    """The answers, in order."""
    processes = min(cores, len(sources) // _FILES_A_PROCESS)
    if processes < 2:
        yield from map(read, sources)
        return
    # Not forked, so that they inherit no open gradebook.
    with multiprocessing.get_context("spawn").Pool(processes, _start, gc.get_threshold()) as pool:
        yield from pool.imap(read, sources, _FILES_AT_ONCE)


def _start(*gc_threshold: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C the command ends them
    gc.set_threshold(*gc_threshold)
