"""A file's text, whatever it was saved as."""

import json

from leafgrade.runtime.notebooks import without_magics
from leafgrade.runtime.student_code import StudentCode


def readable(code: StudentCode) -> StudentCode:
    """The same code in UTF-8. Python cannot run a UTF-16 file, but it can still be a copy."""
    texts = (p.text.decode(json.detect_encoding(p.text), "replace") for p in code.pieces)
    return StudentCode([p._replace(text=text.encode()) for p, text in zip(code.pieces, texts)])


def python_of(code: StudentCode) -> bytes:
    """All its pieces as one text with the same line numbers, without a notebook's magics."""
    pieces = readable(code).pieces
    plain = [p._replace(text=without_magics(p.text) + b"\n") if p.cell else p for p in pieces]
    return StudentCode(plain).text
