"""The two ways to get a fresh child: forked from a confined server, or spawned unconfined."""

import contextlib
import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from leafgrade.errors import MachineFault
from leafgrade.runtime.environment import student_environment
from leafgrade.sandbox.confinement import Confinement
from leafgrade.sandbox.protocol import NUMBER
from leafgrade.sandbox.scratch_folder import empty_folder

SLOWEST_START = 120  # seconds


class Setup(NamedTuple):
    """What a sandbox process must know before it has a file."""

    memory_mb: int
    packages: tuple[str, ...]
    earlier_labs: tuple[str, ...]


class Launcher:
    """Runs one child at a time, in a scratch folder that is emptied after each."""

    def __init__(self, confinement: Confinement, setup: Setup) -> None:
        self.setup = setup
        self._confinement = confinement
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False
        self.scratch = tempfile.mkdtemp(prefix="leafgrade-")

    def start(self) -> socket.socket:
        """A new child's socket."""
        raise NotImplementedError

    def end(self) -> None:
        """Kill the child."""
        raise NotImplementedError

    def exit_code(self) -> int:
        """That of the child just ended."""
        raise NotImplementedError

    def close(self) -> None:
        """Safe from any thread: a session that is still running gets a `MachineFault`."""
        self._closed = True
        self._kill()
        with contextlib.suppress(OSError):
            empty_folder(self.scratch)
            os.rmdir(self.scratch)

    def _kill(self) -> str:
        """End our process, and return its last complaint."""
        process, self._process = self._process, None
        if not process:
            return ""
        process.kill()
        process.wait()
        assert process.stderr
        with process.stderr:
            return process.stderr.read().decode(errors="replace").strip().rpartition("\n")[2]

    def _spawn(self, control_fd: int | None) -> "subprocess.Popen[bytes]":
        if self._closed:
            raise MachineFault("the run was stopped")
        kit = str(Path(__file__).parents[2])
        paths = [*(os.path.abspath(path) for path in sys.path[1:]), kit]
        start = (
            f"import sys; sys.path[:] = {paths!r}; import leafgrade.sandbox.entry as e; e.main()"
        )
        setup = [self._confinement.value, control_fd, *self.setup]
        environment = student_environment(self.scratch)
        if control_fd is None:
            environment["LEAFGRADE_PID"] = str(os.getpid())
        stream = subprocess.PIPE if control_fd is None else subprocess.DEVNULL
        self._process = subprocess.Popen(
            [sys.executable, "-s", "-c", start, json.dumps(setup)],
            stdin=stream,
            stdout=stream,
            stderr=subprocess.PIPE,
            bufsize=0,
            cwd=self.scratch,
            env=environment,
            pass_fds=() if control_fd is None else (control_fd,),
            start_new_session=True,  # Ctrl-C is for the grader, which then ends these itself
        )
        return self._process


class ForkLauncher(Launcher):
    """Takes children from a server, which forks the next while the last is being judged."""

    _offer: tuple[int, socket.socket] | None

    def __init__(self, confinement: Confinement, setup: Setup) -> None:
        super().__init__(confinement, setup)
        self._start_server()

    def start(self) -> socket.socket:
        if not self._process:
            self._start_server()
        _, channel = self._offer or self._take_offer()
        self._offer = None
        # An offer shows that the last child is dead, and the new one has no file yet.
        empty_folder(self.scratch)
        return channel

    def end(self) -> None:
        with contextlib.suppress(OSError):  # a dead server shows at the next offer
            self._control.send(b".")

    def exit_code(self) -> int:
        self._offer = self._take_offer()
        return self._offer[0]

    def close(self) -> None:
        super().close()
        self._control.close()
        if self._offer:
            self._offer[1].close()

    def _start_server(self) -> None:
        self._offer = None
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._control.settimeout(SLOWEST_START)
        with theirs:
            self._spawn(theirs.fileno())

    def _take_offer(self) -> tuple[int, socket.socket]:
        """The last child's exit code, and the next child's socket."""
        try:
            message, (descriptor,), _, _ = socket.recv_fds(self._control, NUMBER.size, 1)
        except (OSError, ValueError):
            self._control.close()
            raise MachineFault(
                f"the sandbox stopped ({self._kill() or 'killed, or unable to fork'})"
            ) from None
        (exit_code,) = NUMBER.unpack(message)
        return exit_code, socket.socket(socket.AF_UNIX, socket.SOCK_STREAM, 0, descriptor)


class SpawnLauncher(Launcher):
    """Starts a whole interpreter for each child, as systems without a safe fork must."""

    def start(self) -> socket.socket:
        self._last = process = self._spawn(None)
        assert process.stdin and process.stdout
        # Not every system can wait on a pipe with a timeout, so threads bridge it to a socket.
        ours, theirs = socket.socketpair()
        incoming, outgoing = process.stdin, process.stdout

        def write(data: bytes) -> None:
            while data:
                data = data[incoming.write(data) :]

        def hang_up() -> None:
            outgoing.close()
            with theirs:
                theirs.shutdown(socket.SHUT_RDWR)

        for pump in [
            (theirs.recv, write, incoming.close),
            (outgoing.read, theirs.sendall, hang_up),
        ]:
            threading.Thread(target=_pump, args=pump, daemon=True).start()
        return ours

    def end(self) -> None:
        self._kill()
        empty_folder(self.scratch)

    def exit_code(self) -> int:
        return self._last.returncode


def _pump(
    read: Callable[[int], bytes], write: Callable[[bytes], None], finish: Callable[[], None]
) -> None:
    with contextlib.suppress(OSError):
        while data := read(1 << 16):
            write(data)
    with contextlib.suppress(OSError):
        finish()


def launcher_for(confinement: Confinement, setup: Setup) -> Launcher:
    kind = SpawnLauncher if confinement is Confinement.UNCONFINED else ForkLauncher
    try:
        return kind(confinement, setup)
    except OSError as error:
        raise MachineFault(f"the sandbox cannot start ({error})") from None
