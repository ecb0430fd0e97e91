"""Real Pythons, the grader's own or a TA's: how one is started, and why it ended."""

import functools
import json
import os
import platform
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from leafgrade.errors import MachineFault, UserError
from leafgrade.model import Crash, Interpreter
from leafgrade.sandbox.launcher import ENDED_ITSELF, SLOWEST_START, telling_line

OUR_PYTHON = Interpreter(platform.python_version(), np.__version__)
KILLED = (-9, -15)
OLDEST_PYTHON = [3, 7]

# Any Python, even 2, can run this.
DESCRIBE = """
import json, platform, sys
del sys.path[0]
found = {"python": platform.python_version(), "imports": sys.path, "missing": []}
for name in sys.argv[1:]:
    try:
        __import__(name)
    except ImportError:
        found["missing"].append(name)
found["numpy"] = getattr(sys.modules.get("numpy"), "__version__", "")
print("\\n" + json.dumps(found))
"""
# The kit's folder can hold packages that were built for our Python, so it does not stay listed.
START = (
    "import sys; sys.path[:] = [{kit!r}]; import leafgrade; sys.path[:] = {imports!r}; "
    "from leafgrade.sandbox.inside import entry; entry.{function}()"
)


def interpreter_at(path: Path, packages: Sequence[str]) -> Interpreter:
    """Raises `UserError` unless it can run a lab that has these packages."""
    # Links are kept, as a virtual environment is known by the link that starts it.
    place = os.fsencode(os.path.abspath(shutil.which(path) or path))
    found = _described(place, tuple(packages))
    if [int(part) for part in found["python"].split(".")[:2]] < OLDEST_PYTHON:
        raise UserError(f"{path} is Python {found['python']}. Give one of version 3.7 or later.")
    if missing := " ".join(found["missing"]):
        raise UserError(f"{path} lacks {missing}. Install that into it, or give another Python.")
    return Interpreter(found["python"], found["numpy"], place)


def start_command(interpreter: Interpreter | None, function: str) -> list[str]:
    """It calls that function of `entry`, and finds packages though its home is another."""
    program, imports = sys.executable, [os.path.abspath(path) for path in sys.path[1:]]
    if interpreter:
        program = os.fsdecode(interpreter.path)
        imports = _described(interpreter.path, ())["imports"]
    kit = str(Path(__file__).parents[2])
    return [program, "-s", "-c", START.format(kit=kit, imports=imports, function=function)]


def crash_for(exit_code: int) -> Crash:
    if exit_code in KILLED:  # a confined child cannot send signals, even to itself
        raise MachineFault("something outside killed its process")
    if exit_code < 0:
        return Crash("stopped", f"the Python process crashed ({signal.strsignal(-exit_code)})")
    return ENDED_ITSELF


@functools.cache
def _described(place: bytes, packages: tuple[str, ...]) -> dict[str, Any]:
    program = os.fsdecode(place)
    # Such variables are meant for the grader's Python.
    ours = ("PYTHONPATH", "PYTHONHOME")
    try:
        done = subprocess.run(
            [program, "-c", DESCRIBE, "numpy", *packages],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=SLOWEST_START,
            env={name: value for name, value in os.environ.items() if name not in ours},
        )
        return dict(json.loads(done.stdout.strip().rpartition(b"\n")[2]))
    except OSError as error:
        reason = error.strerror
    except subprocess.TimeoutExpired:
        reason = "it did not answer"
    except ValueError:
        reason = telling_line(done.stderr) or "it is another program"
    raise UserError(
        f"{program} does not run as Python ({reason}). Give the program itself, such as "
        "venv/bin/python."
    )
