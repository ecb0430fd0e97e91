"""Each child is a new Deno process, so nothing that an earlier one changed can reach it."""

import socket

from leafgrade.errors import MachineFault
from leafgrade.model import Crash
from leafgrade.runtime.limits import LARGEST_FILE
from leafgrade.sandbox.inside.messages import Setup
from leafgrade.sandbox.launcher import ENDED_ITSELF
from leafgrade.sandbox.piped import PipedLauncher
from leafgrade.sandbox.wasm.deno import Deno
from leafgrade.sandbox.wasm.runtime import Runtime

PAGE = 1 << 16  # bytes
MOST_PAGES = 1 << 16
# By the exit codes of child.mjs.
CRASHES = {
    70: ENDED_ITSELF,
    71: Crash("stopped", "the Python process crashed"),
    72: Crash("stopped", "its calls went deeper than the wasm sandbox allows"),
}


class WasmLauncher(PipedLauncher):
    """For a `Runtime` that has been made ready."""

    slowdown = 6
    interpreter_mb = 240

    def __init__(self, setup: Setup) -> None:
        runtime = Runtime()
        deno = Deno(runtime.folder)
        # Past this, Python gets a MemoryError, as it does natively.
        memory = (runtime.snapshot / "memory.bin").stat().st_size + (setup.memory_mb << 20)
        most_memory = f"--wasm-max-mem-pages={min(memory // PAGE, MOST_PAGES)}"
        arguments = runtime.snapshot.name, str(LARGEST_FILE)
        command = deno.command("child.mjs", *arguments, v8_flags=(most_memory,))
        super().__init__(setup, True, command)
        self._options = deno.surroundings(self.scratch)

    def place(self, pid: int, channel: socket.socket) -> bytes:
        """No signal reaches WebAssembly, so a child that is long at work says so unasked."""
        return self._last_message()

    def why_it_ended(self) -> Crash:
        if self._last.returncode not in CRASHES:
            raise MachineFault(f"its process was ended from outside (code {self._last.returncode})")
        return CRASHES[self._last.returncode]
