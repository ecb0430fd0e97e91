"""A clean process that imports numpy once, confines itself and forks one child at a time.

It hands the child's socket to the grader and keeps no end of it, so no source, input or result
ever passes through memory that a later child inherits.
"""

import contextlib
import gc
import os
import resource
import signal
import socket
from typing import NoReturn

from leafgrade.runtime.limits import LARGEST_FILE, MOST_DESCRIPTORS
from leafgrade.sandbox.call_rules import ChildRules, restrict_server
from leafgrade.sandbox.child import Child, forget_the_kit
from leafgrade.sandbox.file_rules import restrict_files
from leafgrade.sandbox.protocol import NUMBER

NOBODY = 65534


def serve(control_fd: int, other_user: bool, memory_mb: int, child: Child) -> NoReturn:
    """Offer a child; end it when the grader sends a byte, or goes away; and again."""
    control = socket.socket(fileno=control_fd)
    child_rules = ChildRules()
    _confine(other_user, memory_mb)
    # The grader read start-up errors from this pipe. Children could reopen it, through /proc,
    # and leave each other messages.
    os.dup2(1, 2)
    exit_code = 0
    gc.freeze()  # a collection in a child would copy every page that it looked at
    while True:
        ours, theirs = socket.socketpair()
        pid = os.fork()
        if not pid:
            try:
                control.close()
                ours.close()
                child_rules.load()
                child.serve(theirs.fileno(), theirs.fileno())
            finally:
                os._exit(1)
        theirs.close()
        grader_lives = False
        with contextlib.suppress(OSError):
            socket.send_fds(control, [NUMBER.pack(exit_code)], [ours.fileno()])
            ours.close()
            grader_lives = bool(control.recv(1))
        os.kill(pid, signal.SIGKILL)
        exit_code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        if not grader_lives:
            os._exit(0)


def _confine(other_user: bool, memory_mb: int) -> None:
    with open("/proc/self/statm") as sizes:
        size = int(sizes.read().split()[0]) * resource.getpagesize()
    for limit, value in [
        (resource.RLIMIT_AS, size + (memory_mb << 20)),
        (resource.RLIMIT_FSIZE, LARGEST_FILE),
        (resource.RLIMIT_NOFILE, MOST_DESCRIPTORS),
        (resource.RLIMIT_CORE, 0),
    ]:
        resource.setrlimit(limit, (value, value))
    forget_the_kit()
    if other_user:
        os.chown(os.curdir, NOBODY, NOBODY)
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
    else:
        restrict_files(os.curdir)
    restrict_server()
