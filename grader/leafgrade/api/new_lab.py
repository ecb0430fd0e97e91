"""Starts a small working lab for a TA to turn into their own."""

import keyword
import re
import sys
from pathlib import Path

from leafgrade.course.course import Course
from leafgrade.course.lab_files import LabFiles
from leafgrade.errors import UserError

STARTER = Path(__file__).parents[1] / "course" / "starter_lab"
TAKEN = {*sys.stdlib_module_names, "numpy", "probes", "submission"}


def new_lab(name: str, course: Path) -> list[Path]:
    """Returns the files to edit."""
    if not re.fullmatch("[a-z][a-z0-9_]{0,39}", name) or keyword.iskeyword(name) or name in TAKEN:
        raise UserError(
            f"{name!r} cannot name a lab. Use lower-case letters, digits and _, as for a Python "
            "module, and not the name of one that exists."
        )
    files = LabFiles(course, name)
    starters = {
        files.reference: "reference.py",
        files.probes: "probes.py",
        files.topics: "topics.py",
        files.handout: "handout.md",
    }
    for path in [*starters, files.skeleton]:
        if path.exists():
            raise UserError(f"{path} exists already. Choose another name for the lab.")
    for path, starter in starters.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        text = (STARTER / starter).read_text("utf-8")
        path.write_text(text.replace("LAB_NAME", name), "utf-8")
    files.skeleton.parent.mkdir(exist_ok=True)
    files.skeleton.write_text(Course(course).lab(name).info.skeleton, "utf-8")
    return list(starters)
