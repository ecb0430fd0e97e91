"""Reads a single file that staff have named."""

from pathlib import Path

from leafgrade.errors import UserError
from leafgrade.intake.kinds import kind_of, may_be_code
from leafgrade.intake.limits import MAX_SOURCE_BYTES, MB


def read_one(path: Path) -> bytes:
    if not path.is_file():
        raise UserError(f"There is no file {path}. Give the path of one student's .py file.")
    kind, _ = kind_of(path.name, lab_name="")
    if kind != "code" and not may_be_code(path.name):
        raise UserError(
            f"{path} is no Python solution. Give one student's .py file; a download is for "
            "`leafgrade grade`."
        )
    if path.stat().st_size > MAX_SOURCE_BYTES:
        raise UserError(f"{path} is over {MAX_SOURCE_BYTES // MB} MB, too large to be a solution.")
    return path.read_bytes()
