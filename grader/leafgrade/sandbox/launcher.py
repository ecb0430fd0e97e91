"""The one interface to a sandbox: it starts a fresh child, and ends it."""

import contextlib
import os
import subprocess
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any, Protocol

from leafgrade.errors import MachineFault
from leafgrade.model import Crash
from leafgrade.runtime.environment import student_environment
from leafgrade.runtime.limits import INTERPRETER_MB
from leafgrade.sandbox.inside.messages import Setup
from leafgrade.sandbox.scratch_folder import empty_folder

SLOWEST_START = 120  # seconds
SLOWEST_ANSWER = 0.1  # seconds, for a child to say where it is
ENDED_ITSELF = Crash("stopped", "the Python process ended itself or its channel")

# Is given the steps of a first download, and their number, and passes them on.
ProgressBar = Callable[[Iterable[object], int], Iterable[object]]


class Channel(Protocol):
    """To a child and back, as a socket is."""

    def settimeout(self, seconds: float | None, /) -> None: ...
    def send(self, data: bytes | memoryview, /) -> int: ...
    def recv(self, size: int, /) -> bytes: ...
    def close(self) -> None: ...


class Launcher(ABC):
    """Runs one child at a time, each in an empty scratch folder."""

    slowdown = 1  # how many times its CPU allowance a child gets
    interpreter_mb = INTERPRETER_MB
    children_can_sleep = True
    children_write_to_disk = True

    def __init__(self, setup: Setup, replies_in_json: bool) -> None:
        self.setup, self.replies_in_json = setup, replies_in_json
        self.scratch = tempfile.mkdtemp(prefix="leafgrade-")
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False

    @abstractmethod
    def start(self) -> Channel:
        """A new child's channel. The child sends its pid when it is ready."""

    @abstractmethod
    def place(self, pid: int, channel: Channel) -> bytes:
        """What the child says of the line that it is running, if anything."""

    @abstractmethod
    def end(self) -> None:
        """Kill the child."""

    @abstractmethod
    def why_it_ended(self) -> Crash:
        """For a child that went by itself. Raises `MachineFault` if that was not its doing."""

    def complaint(self) -> str:
        """Why a child that was just ended had not started, if that is known."""
        return ""

    def close(self) -> None:
        """Safe from any thread: a session that is still running gets a `MachineFault`."""
        self._closed = True
        self._kill()
        self._remove_scratch()

    def _refuse_if_closed(self) -> None:
        if self._closed:
            raise MachineFault("the run was stopped")

    def _remove_scratch(self) -> None:
        with contextlib.suppress(OSError):
            empty_folder(self.scratch)
            os.rmdir(self.scratch)

    def _spawn(self, command: list[str], **options: Any) -> "subprocess.Popen[bytes]":
        self._refuse_if_closed()
        options = {"cwd": self.scratch, "env": student_environment(self.scratch), **options}
        # In a session of its own: Ctrl-C is for the grader, which then ends it.
        self._process = subprocess.Popen(
            command, stderr=subprocess.PIPE, bufsize=0, start_new_session=True, **options
        )
        return self._process

    def _kill(self) -> "subprocess.Popen[bytes] | None":
        process, self._process = self._process, None
        if process:
            process.kill()
            process.wait()
        return process


def telling_line(said: bytes) -> str:
    """Of a program that failed. pip and Deno give the reason first, and Python gives it last."""
    lines = said.decode(errors="replace").strip().splitlines() or [""]
    return next((line for line in lines if line.lower().startswith("error")), lines[-1])[:300]
