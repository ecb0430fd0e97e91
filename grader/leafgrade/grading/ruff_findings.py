"""Asks Ruff about a student's code, without running it."""

import re
import subprocess

from ruff.__main__ import find_ruff_bin

from leafgrade.errors import MachineFault
from leafgrade.model import Crash
from leafgrade.runtime.notebooks import without_magics
from leafgrade.runtime.student_code import StudentCode

OPTIONS = ["--isolated", "--no-cache", "--ignore-noqa", "--quiet", "--output-format=concise"]


def ruff_findings(source: bytes, *options: str) -> list[str]:
    """Each such as "-:3:5: F821 Undefined name `x`"."""
    try:
        checked = subprocess.run(
            [find_ruff_bin(), "check", *OPTIONS, *options, "-"],
            input=source,
            capture_output=True,
            timeout=60,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise MachineFault(f"ruff could not check the file's syntax ({error})") from None
    if checked.returncode == 2 and b"--target-version" in checked.stderr:
        raise MachineFault("the installed ruff is older than this Python: upgrade it")
    return checked.stdout.decode(errors="replace").splitlines()


def undefined_name(code: StudentCode) -> Crash | None:
    """The error that the first name which is defined nowhere would raise."""
    for finding in ruff_findings(without_magics(code.text), "--select=F821"):
        if found := re.match(r"-:(\d+):\d+: .*Undefined name `(\w{1,100})`", finding):
            return Crash("error", f"NameError: name '{found[2]}' is not defined", int(found[1]))
    return None
