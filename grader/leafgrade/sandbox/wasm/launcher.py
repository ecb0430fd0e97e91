"""Each child is a new Deno process, so nothing that an earlier one changed can reach it."""

from typing import Any

from leafgrade.errors import MachineFault
from leafgrade.model import Crash
from leafgrade.runtime.limits import largest_file
from leafgrade.sandbox.inside.messages import Setup
from leafgrade.sandbox.launcher import ENDED_ITSELF, Channel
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

    slowdown = 10
    interpreter_mb = 400  # twice what it takes on Linux; Python's own memory has an exact limit
    children_can_sleep = False  # they spin instead
    children_write_to_disk = False

    def __init__(self, setup: Setup) -> None:
        runtime = Runtime()
        self._deno = Deno(runtime.folder)
        # Past this, Python gets a MemoryError, as it does natively.
        memory = (runtime.snapshot / "memory.bin").stat().st_size + (setup.memory_mb << 20)
        memory += 3 * sum(map(len, setup.data.values()))  # it is copied as it arrives
        most_memory = f"--wasm-max-mem-pages={min(memory // PAGE, MOST_PAGES)}"
        arguments = runtime.snapshot.name, str(largest_file(setup.data))
        command = self._deno.command("child.mjs", *arguments, v8_flags=(most_memory,))
        super().__init__(setup, True, command)

    def place(self, pid: int, channel: Channel) -> bytes:
        """No signal reaches WebAssembly, so a child that is long at work says so unasked."""
        return self._last_message()

    def why_it_ended(self) -> Crash:
        if self._last_child.returncode not in CRASHES:
            raise MachineFault(
                f"its process was ended from outside (code {self._last_child.returncode})"
            )
        return CRASHES[self._last_child.returncode]

    def _surroundings(self) -> dict[str, Any]:
        return self._deno.surroundings(self.scratch)
