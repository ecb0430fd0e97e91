"""Reads CSV and xlsx files into cells, and writes a table again with a few cells changed."""

import csv
import io
import itertools
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

import charset_normalizer
from msgspec import Struct
from msgspec.structs import replace

from leafgrade.errors import UserError
from leafgrade.tables.limits import MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_LINES, MAX_ROWS, TOO_BIG

_SEPARATORS = "\t;|,"  # a comma comes last, since names and numbers hold commas too
_READ_OF_A_CELL = 300  # characters: no id, name or header is longer
_BOM = "\ufeff"
# Those that Excel writes. Among all encodings, a few accented names would be misread.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252", "cp1251", "gb18030", "cp932"]


class Line(Struct, frozen=True):
    number: int  # the row that a spreadsheet shows
    cells: list[str]  # in Unicode's plain forms, without the white space around them
    text: str  # as it was saved

    def __getitem__(self, column: int | None) -> str:
        """A cell; empty if the row is short, or the table has no such column."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""


class Table(Struct, frozen=True):
    lines: list[Line]
    separator: str
    bom: str
    sheet: str
    guessed_encoding: str = ""  # unless it is Unicode

    def with_column(self, column: int, values: dict[int, str]) -> bytes:
        """The table as CSV, with new cells in the rows of these numbers and no other change."""
        texts = [
            self._with_cell(line.text, column, values[line.number])
            if line.number in values
            else line.text
            for line in self.lines
        ]
        return (self.bom + "".join(texts)).encode()

    def saved_cells(self, line: Line) -> list[str]:
        """A row's cells just as they were saved."""
        return next(csv.reader(io.StringIO(line.text, newline=""), delimiter=self.separator))

    def whole_cell(self, line: Line, column: int) -> str:
        """However long it is, and with its characters as they were typed."""
        text = io.StringIO(line.text, newline="")
        return next(csv.reader(text, delimiter=self.separator, skipinitialspace=True))[
            column
        ].strip()

    def _with_cell(self, text: str, column: int, value: str) -> str:
        # The csv module would quote the other cells in its own way.
        body, separator = text.rstrip("\r\n"), re.escape(self.separator)
        cell = rf'((?: *"[^"]*(?:""[^"]*)*")?[^{separator}]*){separator}'
        cells = re.findall(cell, body + self.separator)
        cells += [""] * (column + 1 - len(cells))
        quoted = self.separator in value or '"' in value or cells[column].startswith('"')
        cells[column] = '"{}"'.format(value.replace('"', '""')) if quoted else value
        return self.separator.join(cells) + text[len(body) :]


def read_tables(path: Path) -> list[Table]:
    """A CSV file's table, or one for each sheet of a workbook. Errors leave out the path."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise UserError(f"it cannot be read ({error.strerror}). Check the path.") from None
    if len(data) > MAX_BYTES:
        raise UserError(TOO_BIG)
    if data.startswith(b"PK\x03\x04"):
        from leafgrade.tables.workbook import sheets_as_csv

        return [_parse(text, ",", sheet) for sheet, text in sheets_as_csv(data)]
    readings = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=1)
    decoded = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
    if decoded is None or "\0" in (text := _BOM * decoded.bom + str(decoded)):
        raise UserError(
            "it is neither text nor an xlsx workbook. Open it in a spreadsheet and save it as "
            '"CSV UTF-8" or xlsx.'
        )
    shares = {separator: _share_split(text, separator) for separator in _SEPARATORS}
    table = _parse(text, max(shares, key=shares.__getitem__) if any(shares.values()) else ",")
    is_unicode = decoded.encoding.startswith("utf")
    return [table if is_unicode else replace(table, guessed_encoding=decoded.encoding)]


def _share_split(text: str, separator: str) -> float:
    """How many of the first rows a separator splits. The right one splits the header too."""
    head = io.StringIO(text[:100_000], newline="")
    rows = filter(any, csv.reader(head, delimiter=separator, skipinitialspace=True))
    splits = [len(row) > 1 for row in itertools.islice(rows, 200)]
    return sum(splits) / max(len(splits), 1)


def _parse(text: str, separator: str, sheet: str = "") -> Table:
    if text.count(separator) > MAX_CELLS or max(map(text.count, "\r\n")) > MAX_LINES:
        raise UserError(TOO_BIG)
    csv.field_size_limit(MAX_BYTES)  # a worksheet can hold whole essays
    consumed: list[str] = []

    def physical_lines() -> Iterator[str]:
        for line in io.StringIO(text.removeprefix(_BOM), newline=""):
            consumed.append(line)
            yield line

    lines: list[Line] = []
    try:
        reader = csv.reader(
            physical_lines(), delimiter=separator, skipinitialspace=True, strict=True
        )
        for number, cells in enumerate(reader, 1):
            if number > MAX_ROWS or len(cells) > MAX_COLUMNS:
                raise UserError(TOO_BIG)
            plain = [
                unicodedata.normalize("NFKC", cell.strip()[:_READ_OF_A_CELL]) for cell in cells
            ]
            lines.append(Line(number, plain, "".join(consumed)))
            consumed.clear()
    except csv.Error as error:
        raise UserError(
            f"row {len(lines) + 1} has a stray or unclosed quotation mark ({error}). Remove it, or "
            "download the file again."
        ) from None
    return Table(lines, separator, _BOM if text.startswith(_BOM) else "", sheet)
