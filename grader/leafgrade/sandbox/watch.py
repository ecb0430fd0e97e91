"""Talks to one child, and enforces its limits from outside."""

import contextlib
import struct
import time
from typing import NoReturn

from leafgrade.errors import MachineFault
from leafgrade.model import Crash
from leafgrade.runtime.limits import MOST_THREADS, SLEEP_FACTOR, WALL_FACTOR, is_overfull, slowness
from leafgrade.sandbox.inside.messages import HEADER, NUMBER, OVERFULL, framed
from leafgrade.sandbox.launcher import SLOWEST_START, Launcher
from leafgrade.sandbox.replies import LARGEST_JSON, LARGEST_REPLY, Malformed, Message, Place, decode
from leafgrade.sandbox.usage import Usage

TICK = 0.05  # seconds between checks of a child; most finish before the first


class Stopped(Exception):
    """The child is gone, by its own doing."""

    def __init__(self, crash: Crash) -> None:
        self.crash = crash


class WatchedChild:
    """Raises `Stopped` for a student's fault, and `MachineFault` for any other."""

    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        self._channel = launcher.start()
        self._received = bytearray()
        self._usage: Usage | None = None
        self._alive = True
        self._channel.settimeout(SLOWEST_START)
        try:
            (self._pid,) = NUMBER.unpack(self._greeting())
        except (OSError, struct.error):
            self.end()
            reason = launcher.complaint() or "it gave no reason"
            raise MachineFault(f"a sandboxed process did not start ({reason})") from None
        self._channel.settimeout(TICK)
        self._free_memory = launcher.interpreter_mb << 20
        if launcher.setup.data or any(launcher.setup.allowed):
            # The lab's packages and data can take more than the whole limit.
            reading = Usage(self._pid).read()
            self._free_memory += reading.memory if reading else 0
        self._next_check = time.monotonic() + TICK

    def allow(self, seconds: float, free_seconds: float = 0) -> None:
        """Start a new allowance of CPU time, which begins once `free_seconds` are used."""
        self._allowed, self._free = seconds, free_seconds
        self._cpu_at_start: float | None = None
        self._checks = self._checks_asleep = 0

    def send(self, payload: bytes) -> None:
        data = memoryview(framed(payload))
        while data:
            try:
                data = data[self._channel.send(data) :]
            except TimeoutError:
                self._check_limits()
            except OSError:
                return  # `receive` finds out why

    def receive(self, kind: type[Message]) -> Message:
        try:
            return decode(self._frame(), kind, self._launcher.replies_in_json)
        except Malformed:
            self._stop(Crash("stopped", "it sent the grader a malformed or oversized result"))

    def end(self) -> None:
        if self._alive:
            self._alive = False
            self._launcher.end()
            self._channel.close()

    def _greeting(self) -> bytes:
        """The child's pid. It can come in pieces, as Deno cuts what it writes at a line break."""
        received = b""
        while len(received) < NUMBER.size and (piece := self._channel.recv(NUMBER.size)):
            received += piece
        return received

    def _frame(self) -> bytes:
        received = self._received
        while True:
            if len(received) >= HEADER.size:
                end = HEADER.size + HEADER.unpack_from(received)[0]
                if end > (LARGEST_JSON if self._launcher.replies_in_json else LARGEST_REPLY):
                    raise Malformed
                if len(received) >= end:
                    frame = bytes(received[HEADER.size : end])
                    del received[:end]
                    return frame
            # A whole reply is returned first, or the next topic's time would count against it.
            if received and time.monotonic() > self._next_check:
                self._check_limits()
            try:
                chunk = self._channel.recv(1 << 16)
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
        self._next_check = time.monotonic() + TICK
        self._usage = self._usage or Usage(self._pid)
        if not (reading := self._usage.read()):
            return  # it has ended, and its channel will say so
        cpu, asleep, threads, memory = reading
        if self._cpu_at_start is None:
            self._cpu_at_start = cpu
        self._checks += 1
        self._checks_asleep += asleep
        used = cpu - self._cpu_at_start - self._free
        allowed = self._allowed * self._launcher.slowdown
        if used > allowed and used > allowed * slowness():
            self._interrupt(f"it did not finish in {self._allowed:g} s of CPU time")
        if self._checks_asleep * TICK > SLEEP_FACTOR * allowed:
            if not self._launcher.children_can_sleep:
                self.end()
                raise MachineFault("its process stood still")
            self._interrupt("it kept sleeping or waiting")
        memory_mb = self._launcher.setup.memory_mb
        if memory > (memory_mb << 20) + self._free_memory:
            self._stop(Crash("out-of-memory", f"it used over {memory_mb} MB"))
        if threads > MOST_THREADS:
            self._stop(Crash("stopped", f"it started over {MOST_THREADS} threads"))
        scratch, data = self._launcher.scratch, self._launcher.setup.data
        if self._launcher.children_write_to_disk and is_overfull(scratch, data):
            self._stop(Crash("stopped", OVERFULL.message))
        if self._checks * TICK > WALL_FACTOR * max(allowed, 1):
            self.end()
            raise MachineFault("the machine was too busy to run it")

    def _interrupt(self, message: str) -> NoReturn:
        """Ask where it is before killing it. The answer only adds a line number to feedback."""
        place = Place(None, "")
        with contextlib.suppress(OSError, Malformed):
            said = self._launcher.place(self._pid, self._channel)
            place = decode(said, Place, self._launcher.replies_in_json)
        self._stop(Crash("out-of-time", message, place.line, place.function))

    def _explain_exit(self) -> NoReturn:
        """Its channel closed. We wait for it to exit, as killing it now would hide the cause."""
        self._usage = self._usage or Usage(self._pid)
        while not self._usage.has_ended():
            time.sleep(0.001)
            if time.monotonic() > self._next_check:
                self._check_limits()
        self.end()
        raise Stopped(self._launcher.why_it_ended())

    def _stop(self, crash: Crash) -> NoReturn:
        self.end()
        raise Stopped(crash)
