"""Turns an exception in a lab's own code into a message for its author."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from leafgrade.errors import UserError


@contextmanager
def blaming(path: Path, course: Path) -> Iterator[None]:
    """Name the deepest line inside the course's own files, or else `path`."""
    try:
        yield
    except UserError:
        raise
    except SyntaxError as error:
        where = error.filename if Path(error.filename or "").is_file() else path
        raise UserError(f"{where}, line {error.lineno}: {error.msg}") from None
    except Exception as error:
        folders = [course / "hidden_tests", course / "sample_tests"]
        places = [
            f"{frame.filename}, line {frame.lineno}"
            for frame in traceback.extract_tb(error.__traceback__)
            if any(Path(frame.filename).is_relative_to(folder) for folder in folders)
        ]
        raise UserError(f"{[path, *places][-1]}: {type(error).__name__}: {error}") from None
