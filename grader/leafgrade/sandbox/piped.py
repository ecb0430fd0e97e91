"""Children that are each a whole new process, spoken to through their standard streams."""

import contextlib
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any

from leafgrade.sandbox.inside.messages import HEADER, Setup, framed
from leafgrade.sandbox.launcher import Launcher, telling_line
from leafgrade.sandbox.requests import packed
from leafgrade.sandbox.scratch_folder import empty_folder

KEPT_ERRORS = 2000  # bytes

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

    def __init__(self, setup: Setup, replies_in_json: bool, command: list[str]) -> None:
        super().__init__(setup, replies_in_json)
        self._command = command
        self._options: dict[str, Any] = {}
        self._setup_message = framed(packed((tuple(setup), replies_in_json)))
        self._guardian = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", GUARDIAN],
            stdin=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            start_new_session=True,
        )

    def start(self) -> socket.socket:
        self._last = process = self._spawn(
            self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **self._options
        )
        self._tell_guardian(process.pid)
        assert process.stdin and process.stdout and process.stderr
        # Not every system can wait on a pipe with a timeout, so threads bridge it to a socket.
        ours, theirs = socket.socketpair()
        incoming, outgoing = process.stdin, process.stdout
        errors = self._errors = bytearray()

        def write(data: bytes) -> None:
            while data:
                data = data[incoming.write(data) :]

        def hang_up() -> None:
            outgoing.close()
            with theirs:
                theirs.shutdown(socket.SHUT_RDWR)

        def keep_the_end(data: bytes) -> None:
            errors[:] = (errors + data)[-KEPT_ERRORS:]

        _pump(theirs.recv, write, incoming.close, first=self._setup_message)
        _pump(outgoing.read, theirs.sendall, hang_up)
        self._errors_pump = _pump(process.stderr.read, keep_the_end, process.stderr.close)
        return ours

    def end(self) -> None:
        self._kill()
        empty_folder(self.scratch)

    def complaint(self) -> str:
        self._errors_pump.join(1)
        return telling_line(bytes(self._errors))

    def close(self) -> None:
        super().close()
        self._guardian.communicate()

    def _last_message(self) -> bytes:
        """The framed one with which the child's errors end."""
        errors = bytes(self._errors)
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


def _pump(
    read: Callable[[int], bytes],
    write: Callable[[bytes], None],
    finish: Callable[[], None],
    first: bytes = b"",
) -> threading.Thread:
    def run() -> None:
        with contextlib.suppress(OSError):
            write(first)
            while data := read(1 << 16):
                write(data)
        with contextlib.suppress(OSError):
            finish()

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return thread
