"""No sandbox: each child is a plain Python process."""

import os
import time

from leafgrade.model import Crash, Sandbox
from leafgrade.sandbox.inside.messages import SAY_WHERE, Setup
from leafgrade.sandbox.launcher import SLOWEST_ANSWER, Channel
from leafgrade.sandbox.piped import PipedLauncher
from leafgrade.sandbox.python_process import crash_for, start_command


class UnconfinedLauncher(PipedLauncher):
    def __init__(self, sandbox: Sandbox, setup: Setup) -> None:
        command = start_command(sandbox.interpreter, "unconfined")
        super().__init__(setup, bool(sandbox.interpreter), command)

    def place(self, pid: int, channel: Channel) -> bytes:
        os.kill(pid, SAY_WHERE)  # on Windows this only ends it
        time.sleep(SLOWEST_ANSWER)
        return self._last_message()

    def why_it_ended(self) -> Crash:
        return crash_for(self._last_child.returncode)
