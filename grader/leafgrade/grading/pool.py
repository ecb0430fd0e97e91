"""Keeps every sandbox busy."""

import contextlib
import itertools
import os
import queue
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.grading.runner import Runner
from leafgrade.model import Rules, Sandbox

Item = TypeVar("Item")
Answer = TypeVar("Answer")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    """A thread for each runner. Threads are enough, as the work happens in the children."""

    def __init__(self, lab: LoadedLab, rules: Rules, sandbox: Sandbox, jobs: int) -> None:
        # A thread that is woken by each reply need not push a running child off its core.
        with contextlib.suppress(AttributeError, OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
        with contextlib.ExitStack() as stack:
            # Entered first, so left last: closing the runners is what ends the threads' work.
            self._threads = stack.enter_context(ThreadPoolExecutor(jobs))
            runners = [stack.enter_context(Runner(lab, rules, sandbox)) for _ in range(jobs)]
            self._stack = stack.pop_all()
        self.first = runners[0]  # for work done while nothing else runs
        self._jobs = jobs
        self._idle: queue.SimpleQueue[Runner] = queue.SimpleQueue()
        for runner in runners:
            self._idle.put(runner)

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def each(
        self, work: Callable[[Runner, Item], Answer], items: Iterable[Item]
    ) -> Iterator[tuple[Item, Answer]]:
        """Each item with its answer, as they finish. Only a few items are held at a time."""
        finished: queue.SimpleQueue[Future[tuple[Item, Answer]]] = queue.SimpleQueue()

        def on_a_runner(item: Item) -> tuple[Item, Answer]:
            runner = self._idle.get()
            try:
                return item, work(runner, item)
            finally:
                self._idle.put(runner)

        waiting, running = iter(items), 0
        while True:
            for item in itertools.islice(waiting, 4 * self._jobs - running):
                self._threads.submit(on_a_runner, item).add_done_callback(finished.put)
                running += 1
            if not running:
                return
            running -= 1
            yield finished.get().result()
