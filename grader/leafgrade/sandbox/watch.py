"""Talks to one child, and enforces its limits from outside."""

import contextlib
import os
import signal
import struct
import time
from typing import Any, NoReturn

from leafgrade.errors import MachineFault
from leafgrade.model import Crash
from leafgrade.runtime.limits import (
    INTERPRETER_MB,
    MOST_THREADS,
    SLEEP_FACTOR,
    WALL_FACTOR,
    is_overfull,
    slowness,
)
from leafgrade.sandbox import protocol
from leafgrade.sandbox.launchers import SLOWEST_START, Launcher
from leafgrade.sandbox.protocol import HEADER, LARGEST_REPLY, Malformed, Message, StoppedAt

TICK = 0.05  # seconds between checks of a child; most finish before the first
KILLED = (-9, -15)


class Stopped(Exception):
    """The child is gone, by its own doing."""

    def __init__(self, crash: Crash) -> None:
        self.crash = crash


class WatchedChild:
    """Raises `Stopped` for a student's fault, and `MachineFault` for any other."""

    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        self._socket = launcher.start()
        self._received = bytearray()
        self._process: Any = None
        self._alive = True
        self._socket.settimeout(SLOWEST_START)
        try:
            (self._pid,) = protocol.NUMBER.unpack(self._socket.recv(protocol.NUMBER.size))
        except (OSError, struct.error):
            self.end()
            raise MachineFault("a sandboxed process did not start") from None
        self._socket.settimeout(TICK)
        self._next_check = time.monotonic() + TICK

    def allow(self, seconds: float, free_seconds: float = 0) -> None:
        """Start a new allowance of CPU time, which begins once `free_seconds` are used."""
        self._allowed, self._free = seconds, free_seconds
        self._cpu_at_start: float | None = None
        self._checks = self._checks_asleep = 0

    def send(self, payload: bytes) -> None:
        data = memoryview(protocol.framed(payload))
        while data:
            try:
                data = data[self._socket.send(data) :]
            except TimeoutError:
                self._check_limits()
            except OSError:
                return  # `receive` finds out why

    def receive(self, kind: type[Message]) -> Message:
        try:
            return protocol.decode(self._frame(), kind)
        except Malformed:
            self._stop(Crash("stopped", "it sent the grader a malformed or oversized result"))

    def end(self) -> None:
        if self._alive:
            self._alive = False
            self._launcher.end()
            self._socket.close()

    def _frame(self) -> bytes:
        received = self._received
        while True:
            if len(received) >= HEADER.size:
                end = HEADER.size + HEADER.unpack_from(received)[0]
                if end > LARGEST_REPLY:
                    raise Malformed
                if len(received) >= end:
                    frame = bytes(received[HEADER.size : end])
                    del received[:end]
                    return frame
            # A whole reply is returned first, or the next topic's time would count against it.
            if received and time.monotonic() > self._next_check:
                self._check_limits()
            try:
                chunk = self._socket.recv(1 << 16)
            except TimeoutError:
                self._check_limits()
                continue
            except OSError:
                chunk = b""
            if not chunk:
                self._explain_exit()
            received += chunk

    def _check_limits(self) -> None:
        """Stops the child if it is past a limit.

        Waiting is measured by the number of checks and not by the clock, so time in which the
        grader itself was suspended or busy is not charged to the student.
        """
        import psutil

        self._next_check = time.monotonic() + TICK
        try:
            process = self._process = self._process or psutil.Process(self._pid)
            with process.oneshot():
                cpu = sum(process.cpu_times()[:2])
                asleep = process.status() == psutil.STATUS_SLEEPING
                threads, memory = process.num_threads(), process.memory_info().rss
        except psutil.Error:
            return  # it has ended, and its socket will say so
        if self._cpu_at_start is None:
            self._cpu_at_start = cpu
        self._checks += 1
        self._checks_asleep += asleep
        used = cpu - self._cpu_at_start - self._free
        if used > self._allowed and used > self._allowed * slowness():
            self._interrupt(f"it did not finish in {self._allowed:g} s of CPU time")
        if self._checks_asleep * TICK > SLEEP_FACTOR * self._allowed:
            self._interrupt("it kept sleeping or waiting")
        memory_mb = self._launcher.setup.memory_mb
        if memory > (memory_mb + INTERPRETER_MB) << 20:
            self._stop(Crash("out-of-memory", f"it used over {memory_mb} MB"))
        if threads > MOST_THREADS:
            self._stop(Crash("stopped", f"it started over {MOST_THREADS} threads"))
        if is_overfull(self._launcher.scratch):
            self._stop(protocol.TOO_MUCH_ON_DISK)
        if self._checks * TICK > WALL_FACTOR * max(self._allowed, 1):
            self.end()
            raise MachineFault("the machine was too busy to run it")

    def _interrupt(self, message: str) -> NoReturn:
        """Ask where it is before killing it. The answer only adds a line number to feedback."""
        place = StoppedAt(None, "")
        with contextlib.suppress(OSError, Malformed):
            os.kill(self._pid, protocol.TIME_IS_UP)
            self._socket.settimeout(2 * TICK)
            place = protocol.decode(self._socket.recv(1024)[HEADER.size :], StoppedAt)
        self._stop(Crash("out-of-time", message, place.line, place.function))

    def _explain_exit(self) -> NoReturn:
        """Its socket closed. We wait for its exit code, as killing it now would hide the cause."""
        import psutil

        with contextlib.suppress(psutil.Error):
            while psutil.Process(self._pid).status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.001)
                if time.monotonic() > self._next_check:
                    self._check_limits()
        self.end()
        code = self._launcher.exit_code()
        if code in KILLED:  # a confined child cannot send signals, even to itself
            raise MachineFault("something outside killed its process")
        how = f"crashed ({signal.strsignal(-code)})" if code < 0 else "ended itself or its channel"
        raise Stopped(Crash("stopped", f"the Python process {how}"))

    def _stop(self, crash: Crash) -> NoReturn:
        self.end()
        raise Stopped(crash)
