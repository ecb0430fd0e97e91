"""The native sandbox, for Linux: children are forked from a confined server."""

import contextlib
import functools
import os
import socket
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from leafgrade.errors import MachineFault
from leafgrade.model import Crash, Sandbox
from leafgrade.sandbox.inside.messages import HEADER, NUMBER, SAY_WHERE, Setup, framed
from leafgrade.sandbox.launcher import (
    SLOWEST_ANSWER,
    SLOWEST_START,
    Channel,
    Launcher,
    telling_line,
)
from leafgrade.sandbox.python_process import crash_for, start_command
from leafgrade.sandbox.requests import packed
from leafgrade.sandbox.scratch_folder import empty_folder


@functools.cache
def obstacle() -> str:
    """Why this machine cannot have the native sandbox, or nothing if it can."""
    if sys.platform != "linux":
        return "this is not Linux"
    try:
        import pyseccomp  # noqa: F401
    except (RuntimeError, OSError):
        return "the system library libseccomp is not installed"
    from leafgrade.sandbox.inside.file_rules import restrict_files

    # Landlock binds only the thread that asks for it, so one that then ends can try it for real.
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(1) as thread:
        try:
            thread.submit(restrict_files, scratch, [np.__spec__]).result()
        except OSError as error:
            return str(error.strerror)
    return ""


class NativeLauncher(Launcher):
    """Takes children from a server, which forks the next while the last is being judged."""

    _offer: tuple[int, socket.socket] | None

    def __init__(self, sandbox: Sandbox, setup: Setup) -> None:
        super().__init__(setup, replies_in_json=bool(sandbox.interpreter))
        self._sandbox = sandbox
        self._start_server()

    def start(self) -> socket.socket:
        if not self._process:
            self._start_server()
        _, channel = self._offer or self._take_offer()
        self._offer = None
        # An offer shows that the last child is dead, and the new one has no file yet.
        empty_folder(self.scratch)
        return channel

    def place(self, pid: int, channel: Channel) -> bytes:
        os.kill(pid, SAY_WHERE)
        channel.settimeout(SLOWEST_ANSWER)
        return channel.recv(1024)[HEADER.size :]

    def end(self) -> None:
        with contextlib.suppress(OSError):  # a dead server shows at the next offer
            self._control.send(b".")

    def why_it_ended(self) -> Crash:
        self._offer = self._take_offer()
        return crash_for(os.waitstatus_to_exitcode(self._offer[0]))

    def close(self) -> None:
        server = self._process
        super().close()
        self._control.close()
        if server and server.stderr:
            server.stderr.close()
        if self._offer:
            self._offer[1].close()

    def _start_server(self) -> None:
        from leafgrade.sandbox import call_rules

        self._offer = None
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._control.settimeout(SLOWEST_START)
        other_user = self._sandbox.kind == "other-user"
        filters = call_rules.for_server(), call_rules.for_child()
        server_setup = theirs.fileno(), other_user, *filters
        # A file, as a full pipe would hold us up until the server had imported numpy.
        with theirs, tempfile.TemporaryFile() as setups:
            setups.write(framed(packed((tuple(self.setup), self.replies_in_json, server_setup))))
            setups.seek(0)
            command = start_command(self._sandbox.interpreter, "native")
            self._spawn(
                command, stdin=setups, stdout=subprocess.DEVNULL, pass_fds=[theirs.fileno()]
            )

    def _take_offer(self) -> tuple[int, socket.socket]:
        """The last child's wait status, and the next child's socket."""
        try:
            message, (descriptor,), _, _ = socket.recv_fds(self._control, NUMBER.size, 1)
        except (OSError, ValueError):
            self._control.close()
            server = self._kill()
            reason = server and telling_line(server.communicate()[1])
            raise MachineFault(
                f"the sandbox stopped ({reason or 'killed, or unable to fork'})"
            ) from None
        (status,) = NUMBER.unpack(message)
        return status, socket.socket(socket.AF_UNIX, socket.SOCK_STREAM, 0, descriptor)
