"""One try of one submission in the sandbox. A child that crashes or hangs is replaced."""

import shutil
from collections.abc import Iterator, Sequence

from leafgrade.errors import MachineFault
from leafgrade.model import Crash
from leafgrade.runtime.limits import LARGEST_SCRATCH
from leafgrade.runtime.second_tries import Concessions
from leafgrade.runtime.student_code import StudentCode
from leafgrade.sandbox.launcher import Launcher
from leafgrade.sandbox.replies import Loaded, Reply
from leafgrade.sandbox.requests import Request, packed
from leafgrade.sandbox.watch import Stopped, WatchedChild


class Session:
    def __init__(
        self, launcher: Launcher, code: StudentCode, seconds: float, concessions: Concessions
    ) -> None:
        self.seconds = seconds
        self._launcher = launcher
        pieces = [tuple(piece) for piece in code.pieces]  # a child cannot import our types
        self._first_request = packed((pieces, code.own_name, list(concessions)))
        self._load_seconds = 0.0
        self._child: WatchedChild | None = None

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self.end_child()

    def end_child(self) -> None:
        """Whatever runs next starts in a child that has seen nothing."""
        if self._child:
            self._child.end()
            self._child = None

    def load(self) -> Loaded:
        """Start a new child, and load the file in it."""
        self.end_child()
        self._child = WatchedChild(self._launcher)
        self._child.allow(self.seconds)
        try:
            self._child.send(self._first_request)
            loaded = self._child.receive(Loaded)
        except Stopped as stop:
            loaded = Loaded(stop.crash)
        self._blame_full_disk(loaded.failure)
        if loaded.failure:
            self.end_child()
        # Each batch loads the file again at no charge. The child reports this, so it is capped.
        self._load_seconds = min(self.seconds * self._launcher.slowdown, loaded.seconds)
        return loaded

    def run(self, batches: Sequence[Request], shared: bool = False) -> Iterator[Reply]:
        """A reply for each batch. One that stops its child gets only a crash, at place -1.

        Each batch has the whole allowance of time, unless they are to have half of it, `shared`.
        """
        seconds = self.seconds / 2 if shared else self.seconds
        sent = False
        for place in range(len(batches)):
            try:
                if not self._child and (failure := self.load().failure):
                    raise Stopped(failure)
                assert self._child
                if not (shared and sent):
                    self._child.allow(seconds, self._load_seconds)
                if not sent:
                    self._child.send(packed(batches[place:]))
                    sent = True
                reply = self._child.receive(Reply)
            except Stopped as stop:
                self.end_child()
                sent = False
                reply = Reply(crashes={-1: stop.crash})
            for crash in reply.crashes.values():
                self._blame_full_disk(crash)
            yield reply

    def _blame_full_disk(self, crash: Crash | None) -> None:
        suspect = crash and "No space left" in crash.message
        if suspect and shutil.disk_usage(self._launcher.scratch).free < LARGEST_SCRATCH:
            raise MachineFault("the disk that holds temporary files is full")
