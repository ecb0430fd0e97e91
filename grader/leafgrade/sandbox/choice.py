"""Which sandbox holds student code: the one that was asked for, or else the best there is."""

import os
from collections.abc import Sequence

from leafgrade.errors import MachineFault, UserError
from leafgrade.model import Interpreter, Sandbox, SandboxKind
from leafgrade.runtime.imports import is_standard
from leafgrade.sandbox.inside.messages import Setup
from leafgrade.sandbox.launcher import Launcher, ProgressBar
from leafgrade.sandbox.native import NativeLauncher, obstacle
from leafgrade.sandbox.python_process import OUR_PYTHON

WAYS_WITHOUT_WASM = (
    "  - grade on Linux 5.13 or later, where the native sandbox uses your own packages;\n"
    "  - or add --unconfined, and let submissions do whatever your account can do."
)


class SandboxChoice:
    def __init__(
        self, asked: SandboxKind | None = None, bar: ProgressBar = lambda steps, _total: steps
    ) -> None:
        self.asked = asked
        self._bar = bar
        self._wasm_is_ready = False

    @classmethod
    def from_options(
        cls, sandbox: SandboxKind | None, unconfined: bool, **rest: ProgressBar
    ) -> "SandboxChoice":
        if sandbox and unconfined:
            raise UserError("--unconfined means no sandbox. Give that or --sandbox, but not both.")
        return cls("none" if unconfined else sandbox, **rest)

    @classmethod
    def for_own_files(cls) -> "SandboxChoice":
        """The kit's own files need no guard, and so no download. They run faster forked."""
        return cls("none" if obstacle() else "native")

    def asking_for(self, kind: SandboxKind) -> "SandboxChoice":
        return SandboxChoice(kind, self._bar)

    def sandbox(self, packages: Sequence[str]) -> Sandbox:
        """Ready to run a lab that has these packages."""
        return self.ready(Sandbox(self.asked or ("wasm" if obstacle() else "native")), packages)

    def like(self, earlier: Sandbox, packages: Sequence[str]) -> Sandbox:
        """The one that gave a mark, unless another was asked for or it cannot be had safely."""
        is_usable = earlier.kind == "wasm" or (earlier.kind == "native" and not obstacle())
        if earlier.kind == self.asked or (is_usable and not self.asked):
            return self.ready(earlier, packages)
        return self.sandbox(packages)

    def further(self, first: Sandbox, pythons: Sequence[Interpreter]) -> list[Sandbox]:
        """Where a file can go that needs other versions than `first` has. None is ready yet."""
        kind: SandboxKind = "none" if first.kind == "none" else "native"
        found = [Sandbox(kind, python) for python in pythons if kind == "none" or not obstacle()]
        return [*found, Sandbox("wasm")] if first.kind == "native" and not self.asked else found

    def refuse_pythons_that_cannot_be_held(self) -> None:
        if self.asked != "none" and obstacle():
            raise UserError(
                f"--python needs the native sandbox, which cannot run here, because {obstacle()}. "
                "Leave it out, or grade this folder on Linux 5.13 or later."
            )

    def ready(self, sandbox: Sandbox, packages: Sequence[str]) -> Sandbox:
        """Raises `UserError`, with the ways on, if it cannot run here."""
        if sandbox.kind == "native" and obstacle():
            raise UserError(
                f"The native sandbox cannot run here, because {obstacle()}. Leave out --sandbox "
                "to use the wasm sandbox."
            )
        if sandbox.interpreter and not os.path.exists(path := sandbox.interpreter.path):
            raise UserError(
                f"The Python that gave this mark, {os.fsdecode(path)}, has gone. The mark and the "
                "feedback stand. To run the file again, put that Python back."
            )
        if sandbox.kind == "wasm":
            if lacking := lacking_in_wasm(packages):
                raise UserError(
                    f"This lab uses {', '.join(lacking)}, and the wasm sandbox has only numpy and "
                    f"the standard library. Nothing was run. Ways on:\n{WAYS_WITHOUT_WASM}"
                )
            if not self._wasm_is_ready:
                from leafgrade.sandbox.wasm.runtime import Runtime

                Runtime().make_ready(self._bar)
                self._wasm_is_ready = True
        return sandbox


def lacking_in_wasm(packages: Sequence[str]) -> list[str]:
    tops = dict.fromkeys(name.partition(".")[0] for name in packages)
    return [name for name in tops if name != "numpy" and not is_standard(name)]


def interpreter_of(sandbox: Sandbox) -> Interpreter:
    if sandbox.kind == "wasm":
        from leafgrade.sandbox.wasm.parts import WASM_PYTHON

        return WASM_PYTHON
    return sandbox.interpreter or OUR_PYTHON


def launcher_for(sandbox: Sandbox, setup: Setup) -> Launcher:
    try:
        return _launcher_for(sandbox, setup)
    except OSError as error:
        raise MachineFault(f"the sandbox cannot start ({error})") from None


def _launcher_for(sandbox: Sandbox, setup: Setup) -> Launcher:
    if sandbox.kind == "wasm":
        from leafgrade.sandbox.wasm.launcher import WasmLauncher

        return WasmLauncher(setup)
    if sandbox.kind == "none":
        from leafgrade.sandbox.unconfined import UnconfinedLauncher

        return UnconfinedLauncher(sandbox, setup)
    return NativeLauncher(sandbox, setup)
