"""The code of one submission: a solution, which may be a notebook, and its helper modules."""

from __future__ import annotations

import bisect
import codecs
import re
from typing import Mapping, NamedTuple, Sequence

from leafgrade.runtime.notebooks import code_cells, file_written_by

# By pattern, so that the imports of a file that does not parse are found too.
IMPORT = re.compile(
    r"(?:^|[:;])[ \t]*(?:from[ \t]+(\w+)\b[\w. \t]*\bimport\b|import[ \t]+([\w., \t]+))"
    r"|(?:import_module|__import__)\([ \t]*['\"](\w+)",
    re.MULTILINE,
)
FILE_ENDING = re.compile(r"(/__init__)?\.py$")


class Piece(NamedTuple):
    """A file, or a cell of a notebook."""

    file: str  # such as "helpers.py" or "lib/ops.py"; empty for the solution
    cell: int  # its place among the notebook's cells, or 0
    text: bytes


class StudentCode:
    """Its lines are numbered through all the pieces, so one number says where anything is."""

    def __init__(self, pieces: Sequence[Piece], own_name: str = "") -> None:
        """`own_name` is the module name by which a helper imports the solution, if one does."""
        self.pieces, self.own_name = pieces, own_name
        self.first_lines: list[int] = []
        self.lines: list[bytes] = []
        for piece in pieces:
            self.first_lines.append(len(self.lines) + 1)
            self.lines += _without_bom(piece.text).splitlines() or [b""]
        self.text = b"\n".join(self.lines)

    @classmethod
    def of(cls, solution: bytes, helpers: Mapping[str, bytes] | None = None) -> StudentCode:
        files = dict(helpers or {})
        own_name = next((name for name, text in files.items() if text == solution), "")
        files.pop(own_name, None)
        pieces = _pieces_of(solution)
        written = {piece.file for piece in pieces}
        pieces += [Piece(name, 0, files[name]) for name in sorted(files) if name not in written]
        return cls(pieces, module_name(own_name))

    def line(self, number: int | None) -> str:
        """The line's text, or nothing if there is no such line."""
        if not number or not 0 < number <= len(self.lines):
            return ""
        return self.lines[number - 1].decode("utf-8", "replace").strip()

    def with_line(self, message: str, number: int | None) -> str:
        """An error's message, a line break and the start of its line, for patterns to search."""
        return f"{message}\n{self.line(number)[:300]}"

    def locate(self, number: int) -> tuple[Piece, int]:
        """The piece that holds a line, and the line's number as the student's editor shows it."""
        at = max(bisect.bisect(self.first_lines, number) - 1, 0)
        return self.pieces[at], number - self.first_lines[at] + 1

    def place(self, number: int | None, capital: bool = False) -> str:
        """Such as "line 3", "line 3 of cell 2" or "line 3 of helpers.py"."""
        words = "a line"
        if number:
            piece, line = self.locate(number)
            words = f"line {line} of {title(piece)}" if title(piece) else f"line {line}"
        return words[0].upper() + words[1:] if capital else words


def title(piece: Piece) -> str:
    return f"cell {piece.cell}" if piece.cell else piece.file


def module_name(file: str) -> str:
    return FILE_ENDING.sub("", file).replace("/", ".")


def modules_imported(source: bytes) -> set[str]:
    """The first part of each name that a file or notebook imports."""
    names = set()
    texts = [text for _, text in code_cells(source) or [(0, source)]]
    text = b"\n".join(b"\n".join(texts).splitlines()).decode("utf-8-sig", "replace")
    for found in IMPORT.findall(text.replace("\\\n", " ")):
        for name in "".join(found).split(","):
            names.update(re.findall(r"\w+", name)[:1])
    return names


def _pieces_of(solution: bytes) -> list[Piece]:
    """A `%%writefile` cell is a helper if the notebook imports it, and else the notebook's own."""
    cells = code_cells(solution)
    if cells is None:
        return [Piece("", 0, solution)]
    imported, pieces = modules_imported(solution), []
    for number, text in cells:
        file = file_written_by(text)
        pieces.append(Piece(file if module_name(file) in imported else "", number, text))
    return pieces or [Piece("", 0, b"")]


def _without_bom(text: bytes) -> bytes:
    return text[len(codecs.BOM_UTF8) :] if text.startswith(codecs.BOM_UTF8) else text
