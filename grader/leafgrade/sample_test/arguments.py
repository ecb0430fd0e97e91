"""Finds the student's file from the command line, however the option was typed or pasted."""

from __future__ import annotations

import os
import re
from typing import Sequence

USAGE = "Usage: python SampleTest.py --SRN <id>, with your solution saved as <id>.py"


class UsageError(Exception):
    pass


def find_submission(arguments: Sequence[str], script: str) -> str:
    """The path of `<id>.py`, in the current folder or beside the script."""
    # Word processors turn two hyphens into one of the Unicode dashes.
    typed = re.fullmatch(
        r"(?i)(?:[-\u2010-\u2015\u2212]+ ?srn[ =]+)?([^-\s].*)", " ".join(arguments)
    )
    if not typed or re.match("[\u2010-\u2015\u2212]", typed.group(1)):
        raise UsageError(USAGE)
    name = re.sub(r"(?i)\.py$", "", typed.group(1).strip("<> ")) + ".py"
    folders = [os.curdir, os.path.dirname(os.path.abspath(script))]
    for folder in folders:
        if os.path.isfile(os.path.join(folder, name)):
            return os.path.join(folder, name)
    nearby = {entry: folder for folder in folders for entry in os.listdir(folder)}
    for entry, folder in nearby.items():
        if entry.lower() == name.lower():
            return os.path.join(folder, entry)
    lookalikes = [entry for entry in nearby if name[:-3].lower() in entry.lower()]
    others = [entry for entry in nearby if entry.endswith(".py") and entry != "SampleTest.py"]
    found = ", ".join(sorted(lookalikes or others)[:5]) or "no Python file"
    raise UsageError(
        f"Cannot find {name} in this folder (found {found}).\n"
        f"Rename your solution to exactly {name} and put it beside SampleTest.py."
    )
