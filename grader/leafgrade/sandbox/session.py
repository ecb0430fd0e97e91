"""One submission's time in the sandbox, across as many children as it wears out."""

import pickle
import shutil
from collections.abc import Iterator, Sequence

from leafgrade.errors import MachineFault
from leafgrade.model import Crash
from leafgrade.sandbox.launchers import Launcher
from leafgrade.sandbox.limits import LARGEST_SCRATCH
from leafgrade.sandbox.protocol import Loaded, Program, Reply
from leafgrade.sandbox.watch import Stopped, WatchedChild

SCRATCH_ADVISORY = (
    "Code at the top level of your file never finishes, or ends the process, so it was skipped. "
    'Move test code under `if __name__ == "__main__":`.'
)


class Session:
    def __init__(self, launcher: Launcher, program: Program, source: bytes, seconds: float) -> None:
        self.seconds = seconds
        self._launcher = launcher
        self._program = program
        self._source = source
        self._skip_scratch = False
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
        try:
            loaded = self._start(self.seconds)
        except Stopped as stop:
            if self._skip_scratch:
                return Loaded(stop.crash)
            self._skip_scratch = True
            return self.load()
        self._blame_full_disk(loaded.failure)
        if self._skip_scratch:
            return Loaded(loaded.failure, (SCRATCH_ADVISORY, *loaded.advisories))
        return loaded

    def run(
        self, batches: Sequence[bytes], cheap_text: bool, shared: bool = False
    ) -> Iterator[Reply]:
        """A reply for each batch. One that stops its child gets only a crash, at place -1.

        Each batch has the whole allowance of time, unless they are to have half of it, `shared`.
        """
        seconds = self.seconds / 2 if shared else self.seconds
        sent = False
        for place in range(len(batches)):
            try:
                if not self._child:
                    if failure := self._start(seconds).failure:  # reloading is charged to the batch
                        raise Stopped(failure)
                elif not (shared and sent):
                    self._child.allow(seconds)
                assert self._child
                if not sent:
                    self._child.send(pickle.dumps((cheap_text, batches[place:])))
                    sent = True
                reply = self._child.receive(Reply)
            except Stopped as stop:
                self.end_child()
                sent = False
                reply = Reply(crashes={-1: stop.crash})
            for crash in reply.crashes.values():
                self._blame_full_disk(crash)
            yield reply

    def _start(self, seconds: float) -> Loaded:
        self.end_child()
        self._child = WatchedChild(self._launcher)
        self._child.allow(seconds)
        self._child.send(pickle.dumps((tuple(self._program), self._source, self._skip_scratch)))
        return self._child.receive(Loaded)

    def _blame_full_disk(self, crash: Crash | None) -> None:
        suspect = crash and "No space left" in crash.message
        if suspect and shutil.disk_usage(self._launcher.scratch).free < LARGEST_SCRATCH:
            raise MachineFault("the disk that holds temporary files is full")
