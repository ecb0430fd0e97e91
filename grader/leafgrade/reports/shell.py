"""Commands that work as they are pasted, from any folder."""

import os
import shlex
import shutil
import subprocess
import sysconfig
from functools import cache


def command(*words: object) -> str:
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join([_program(), *map(str, words)])


@cache
def _program() -> str:
    """A virtual environment that is not active leaves the command off the path."""
    ours = shutil.which("leafgrade", path=sysconfig.get_path("scripts"))
    return ours if ours and not shutil.which("leafgrade") else "leafgrade"
