"""Turns the sheets of an xlsx workbook into CSV text."""

import csv
import io
import warnings
import zipfile
from datetime import datetime, time
from typing import Any

import openpyxl

from leafgrade.errors import UserError
from leafgrade.tables.limits import MAX_BYTES, MAX_CELLS, MAX_LINES, TOO_BIG


def sheets_as_csv(data: bytes) -> list[tuple[str, str]]:
    """The name and text of each sheet that is not hidden."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
                raise UserError(f"unpacked, {TOO_BIG}")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions that we do not read
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            return [(s.title, _as_csv(s)) for s in book.worksheets if s.sheet_state == "visible"]
    except UserError:
        raise
    except Exception:  # openpyxl has no error type of its own for a damaged file
        raise UserError(
            "it is damaged, or an archive that is not an xlsx workbook. Open it in a spreadsheet "
            'and save it as "CSV UTF-8" or xlsx.'
        ) from None


def _as_csv(sheet: Any) -> str:
    sheet.reset_dimensions()  # some programs state a wrong size
    text = io.StringIO()
    writer = csv.writer(text)
    cells = 0
    for number, row in enumerate(sheet.iter_rows(), 1):
        cells += len(row)
        if number > MAX_LINES or cells > MAX_CELLS or text.tell() > MAX_BYTES:
            raise UserError(TOO_BIG)
        shown = list(map(_shown, row))
        writer.writerow(shown if any(shown) else ())
    # Formatting alone can stretch a sheet to its last row.
    return text.getvalue().rstrip("\r\n") + "\r\n"


def _shown(cell: Any) -> str:
    if cell.value is None:
        return ""
    if isinstance(cell.value, datetime):
        # A deadline lasts to the end of its day or minute, so give no more than the cell shows.
        has_time = "h" in cell.number_format.lower() or cell.value.time() != time()
        return f"{cell.value:%Y-%m-%d %H:%M}" if has_time else f"{cell.value:%Y-%m-%d}"
    if type(cell.value) in (int, float) and "%" in cell.number_format:
        return f"{cell.value * 100:g}%"
    if type(cell.value) in (int, float) and cell.value % 1 == 0:
        # An id such as 00123 is often the number 123 in the format 00000.
        digits = len(cell.number_format) if set(cell.number_format) == {"0"} else 0
        return str(int(cell.value)).zfill(digits)
    return str(cell.value)
