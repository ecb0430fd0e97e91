"""Reads a single file that staff have named."""

from pathlib import Path

from leafgrade.errors import UserError
from leafgrade.intake.limits import MAX_SOURCE_BYTES, MB


def read_one(path: Path) -> bytes:
    if not path.is_file():
        raise UserError(f"There is no file {path}. Give the path of one student's .py file.")
    if path.stat().st_size > MAX_SOURCE_BYTES:
        raise UserError(f"{path} is over {MAX_SOURCE_BYTES // MB} MB, too large to be a solution.")
    return path.read_bytes()
