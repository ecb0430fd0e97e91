"""Wrong files that models wrote from a lab's handout alone. They are kept in `blind/`."""

from pathlib import Path
from typing import NamedTuple

import tomllib

from leafgrade.course.solutions import completed
from leafgrade.runtime.student_code import StudentCode

FOLDER = Path(__file__).with_name("blind")
MARK = "  # the slip goes here"


class Slip(NamedTuple):
    code: StudentCode
    line: int
    wrong: str
    what: str


def slips(lab):
    """Right solutions, each with one line changed."""
    kept = tomllib.loads((FOLDER / f"{lab.info.name}.toml").read_text())
    for slip in kept["slip"]:
        lines = kept["solutions"][slip["solution"]].splitlines()
        lines[slip["line"] - 1] += MARK
        lines = completed(lab.info.skeleton, "\n".join(lines) + "\n").splitlines()
        at = next(at for at, line in enumerate(lines) if line.endswith(MARK))
        lines[at] = lines[at].removesuffix(lines[at].lstrip()) + slip["wrong"]
        yield Slip(StudentCode.of("\n".join(lines).encode()), at + 1, slip["wrong"], slip["what"])


def with_several_mistakes(lab):
    for name, text in tomllib.loads((FOLDER / "tensor_several.toml").read_text()).items():
        yield name, StudentCode.of(completed(lab.info.skeleton, text).encode())
