"""How Deno is started. Its permissions are the sandbox's boundary."""

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from leafgrade.errors import MachineFault
from leafgrade.runtime.environment import student_environment
from leafgrade.sandbox.launcher import telling_line

SCRIPTS = Path(__file__).parent
LONGEST_SCRIPT = 600  # seconds
PERMISSIONS = ["--allow-read=.", "--deny-import", "--no-prompt", "--no-remote", "--no-npm"]
NOTHING_AMBIENT = ["--no-config", "--no-lock", "--no-code-cache"]
NO_EXTRAS = dict.fromkeys(
    ("NO_COLOR", "DENO_NO_UPDATE_CHECK", "DENO_NO_PACKAGE_JSON", "DENO_DISABLE_NODE_SHIM"), "1"
)
V8_FLAGS = [
    "--stack-size=3700",  # kB; Deno's thread has 4 MB on Windows, and more elsewhere
    "--wasm-tiering-budget=2000000000",  # most files finish before optimising would pay
]


class Deno:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.program = next(folder.glob("deno*"))

    def command(self, script: str, *arguments: str, v8_flags: tuple[str, ...] = ()) -> list[str]:
        flags = f"--v8-flags={','.join([*V8_FLAGS, *v8_flags])}"
        options = [*PERMISSIONS, *NOTHING_AMBIENT, flags]
        return [str(self.program), "run", *options, str(SCRIPTS / script), *arguments]

    def surroundings(self, scratch: str) -> dict[str, Any]:
        """For `subprocess`. Deno writes its caches without asking, so they go into `scratch`."""
        caches = dict.fromkeys(("DENO_DIR", "TMP", "TEMP"), scratch)
        environment = student_environment(scratch) | caches | NO_EXTRAS
        return {"cwd": self.folder, "env": environment}

    def output_of(self, script: str, *arguments: str) -> bytes:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            try:
                done = subprocess.run(
                    self.command(script, *arguments),
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    timeout=LONGEST_SCRIPT,
                    **self.surroundings(scratch),
                )
                if not done.returncode:
                    return bytes(done.stdout)
                reason = telling_line(done.stderr) or f"exit code {done.returncode}"
            except (OSError, subprocess.TimeoutExpired) as error:
                reason = str(error)
        raise MachineFault(
            f"The wasm sandbox does not start on this machine ({reason}). Check that programs may "
            f"run from {self.folder.parent}, or grade on another machine."
        )

    def check_confinement(self) -> None:
        """A canary makes real attempts, with the permissions that a submission's process has."""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as outside:
            secret = Path(outside, "secret")
            secret.touch()
            allowed = json.loads(self.output_of("canary.mjs", str(secret)))
        if allowed:
            raise MachineFault(
                f"The wasm sandbox does not hold on this machine: a test could {allowed[0]}. No "
                f"student code was run. Delete {self.folder.parent} and try again, or grade on "
                "another machine."
            )
