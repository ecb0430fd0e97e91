"""Finds and reads the student's files, however the option was typed or pasted."""

from __future__ import annotations

import os
import re
from typing import Any, Sequence

from leafgrade.runtime.helpers import helpers_beside
from leafgrade.runtime.notebooks import code_cells, is_notebook
from leafgrade.runtime.student_code import StudentCode

USAGE = "Usage: python SampleTest.py --SRN <id>, with your solution saved as <id>.py or <id>.ipynb"


class UsageError(Exception):
    pass


def find_submission(arguments: Sequence[str], script: str) -> str:
    """The path of `<id>.py`, or else `<id>.ipynb`, in the current folder or beside the script."""
    # Word processors turn two hyphens into one of the Unicode dashes.
    typed = re.fullmatch(
        r"(?i)(?:[-\u2010-\u2015\u2212]+ ?srn[ =]+)?([^-\s].*)", " ".join(arguments)
    )
    if not typed or re.match("[\u2010-\u2015\u2212]", typed.group(1)):
        raise UsageError(USAGE)
    given = typed.group(1).strip("<> ")
    srn = re.sub(r"(?i)\.(py|ipynb)$", "", given)
    names = [given] if given.lower().endswith(".ipynb") else [f"{srn}.py", f"{srn}.ipynb"]
    folders = [os.curdir, os.path.dirname(os.path.abspath(script))]
    nearby = {entry: folder for folder in folders for entry in os.listdir(folder)}
    for name in names:
        paths = [os.path.join(folder, name) for folder in folders]
        paths += [os.path.join(nearby[e], e) for e in nearby if e.lower() == name.lower()]
        for path in filter(os.path.isfile, paths):
            return path
    lookalikes = [entry for entry in nearby if srn.lower() in entry.lower()]
    others = [e for e in nearby if e.endswith((".py", ".ipynb")) and e != "SampleTest.py"]
    found = ", ".join(sorted(lookalikes or others)[:5]) or "no Python file"
    raise UsageError(
        f"Cannot find {names[0]} in this folder (found {found}).\n"
        f"Rename your solution to exactly {' or '.join(names)} and put it beside SampleTest.py."
    )


def read_solution(path: str) -> bytes:
    with open(path, "rb") as file:
        source = file.read()
    if is_notebook(path, source) and code_cells(source) is None:
        raise UsageError(
            f"{path} is a damaged notebook, or a very old one. Open it in Jupyter and save it "
            "again, or download it afresh."
        )
    return source


def read_code(path: str, lab: dict[str, Any]) -> StudentCode:
    solution = read_solution(path)
    provided = [*lab["given"], *lab["pip_names"]]
    return StudentCode.of(solution, helpers_beside(path, solution, provided))
