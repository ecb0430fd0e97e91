"""A clean process that imports numpy once, confines itself and forks one child at a time.

It hands the child's socket to the grader and keeps no end of it, so no source, input or result
ever passes through memory that a later child inherits.
"""

from __future__ import annotations

import contextlib
import ctypes
import gc
import os
import resource
import signal
import socket
import struct
import sys
from typing import NamedTuple, NoReturn

import numpy as np

from leafgrade.runtime.imports import Allowed
from leafgrade.runtime.limits import MOST_DESCRIPTORS, largest_file
from leafgrade.sandbox.inside.child import Child
from leafgrade.sandbox.inside.file_rules import restrict_files
from leafgrade.sandbox.inside.importable import forget_the_kit, tell_threadpoolctl_its_libraries
from leafgrade.sandbox.inside.kernel import PR_SET_NO_NEW_PRIVS, prctl
from leafgrade.sandbox.inside.messages import NUMBER, Setup

NOBODY = 65534
PR_SET_PDEATHSIG, PR_SET_SECCOMP, SECCOMP_MODE_FILTER = 1, 22, 2


class ServerSetup(NamedTuple):
    control: int  # a socket to the grader
    other_user: bool
    server_filter: bytes  # compiled seccomp rules
    child_filter: bytes


def serve(setup: ServerSetup, lab: Setup, child: Child) -> NoReturn:
    """Offer a child; end it when the grader sends a byte, or goes away; and again."""
    control = socket.socket(fileno=setup.control)
    _confine(setup, lab)
    # The grader read start-up errors from this pipe. Children could reopen it, through /proc,
    # and leave each other messages. So they could in the file that held the setup.
    os.dup2(1, 2)
    os.dup2(1, 0)
    status = 0
    gc.freeze()  # a collection in a child would copy every page that it looked at
    while True:
        ours, theirs = socket.socketpair()
        pid = os.fork()
        if not pid:
            try:
                control.close()
                ours.close()
                prctl(PR_SET_PDEATHSIG, signal.SIGKILL)  # the filter keeps it from being undone
                _load_filter(setup.child_filter)
                child.serve(os.getpid(), *[theirs.fileno()] * 3)
            finally:
                os._exit(1)
        theirs.close()
        grader_lives = False
        with contextlib.suppress(OSError):
            descriptor = socket.SOL_SOCKET, socket.SCM_RIGHTS, NUMBER.pack(ours.fileno())
            control.sendmsg([NUMBER.pack(status)], [descriptor])
            ours.close()
            grader_lives = bool(control.recv(1))
        os.kill(pid, signal.SIGKILL)
        status = os.waitpid(pid, 0)[1]
        if not grader_lives:
            os._exit(0)


def _confine(setup: ServerSetup, lab: Setup) -> None:
    """Rules bind this thread alone. A package may have started others, but a child gets none."""
    np.ones((300, 300)) @ np.ones((300, 300))  # BLAS claims its buffer before memory is limited
    with open("/proc/self/statm") as sizes:
        size = int(sizes.read().split()[0]) * resource.getpagesize()
    for limit, value in [
        (resource.RLIMIT_AS, size + (lab.memory_mb << 20)),
        (resource.RLIMIT_FSIZE, largest_file(lab.data)),
        (resource.RLIMIT_NOFILE, MOST_DESCRIPTORS),
        (resource.RLIMIT_CORE, 0),
    ]:
        resource.setrlimit(limit, (value, value))
    tell_threadpoolctl_its_libraries()
    packages = forget_the_kit(Allowed(*lab.allowed).dependencies)
    if setup.other_user:
        os.chown(os.curdir, NOBODY, NOBODY)
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
        prctl(PR_SET_NO_NEW_PRIVS, 1)
    else:
        try:
            restrict_files(os.curdir, packages)
        except OSError as error:
            sys.exit(f"{error.strerror}; install Python and the lab's packages on a local disk")
    _load_filter(setup.server_filter)


def _load_filter(code: bytes) -> None:
    instructions = ctypes.create_string_buffer(code)
    program = struct.pack("HP", len(code) // 8, ctypes.addressof(instructions))
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, program)
