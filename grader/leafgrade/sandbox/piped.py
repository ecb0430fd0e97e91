"""Children that are each a whole new process, spoken to through their standard streams."""

import contextlib
import subprocess
import sys
import tempfile
from typing import Any

from leafgrade.sandbox.inside.messages import HEADER, Setup, framed
from leafgrade.sandbox.launcher import Launcher, telling_line
from leafgrade.sandbox.pipes import Pipes
from leafgrade.sandbox.requests import packed

# Outlives a grader that is killed, just long enough to end the child that it was last told of.
GUARDIAN = """
import os, sys
pid = 0
try:
    for line in sys.stdin:
        pid = int(line)
finally:
    if pid:
        os.kill(pid, 9)
"""


class PipedLauncher(Launcher):
    """It uses nothing that only one system has."""

    _last_child: "subprocess.Popen[bytes]"
    _pipes: Pipes

    def __init__(self, setup: Setup, replies_in_json: bool, command: list[str]) -> None:
        super().__init__(setup, replies_in_json)
        self._command = command
        self._setup_message = framed(packed((tuple(setup), replies_in_json)))
        self._guardian = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", GUARDIAN],
            stdin=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )

    def start(self) -> Pipes:
        self._refuse_if_closed()
        # A new folder each time, as Windows may not yet let go of the files in the last.
        self._remove_scratch()
        self.scratch = tempfile.mkdtemp(prefix="leafgrade-")
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._last_child = self._spawn(self._command, **streams, **self._surroundings())
        self._tell_guardian(self._last_child.pid)
        self._pipes = Pipes(self._last_child)
        self._pipes.send(self._setup_message)
        return self._pipes

    def end(self) -> None:
        self._kill()

    def complaint(self) -> str:
        return telling_line(self._pipes.last_errors(wait=1))

    def close(self) -> None:
        super().close()
        self._guardian.communicate()

    def _surroundings(self) -> dict[str, Any]:
        """Options for `subprocess`, where the child's folder or environment is not the usual."""
        return {}

    def _last_message(self) -> bytes:
        """The framed one with which the child's errors end."""
        errors = self._pipes.last_errors()
        for size in range(1, len(errors) - HEADER.size + 1):
            if errors[:-size].endswith(HEADER.pack(size)):
                return errors[-size:]
        return b""

    def _kill(self) -> "subprocess.Popen[bytes] | None":
        self._tell_guardian(0)
        return super()._kill()

    def _tell_guardian(self, pid: int) -> None:
        assert self._guardian.stdin
        with contextlib.suppress(OSError, ValueError):
            self._guardian.stdin.write(b"%d\n" % pid)
