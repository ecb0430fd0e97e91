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
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=computed)
                for computed in (True, False)
            )
            visible = (sheet for sheet in values.worksheets if sheet.sheet_state == "visible")
            return [(sheet.title, _as_csv(sheet, formulas[sheet.title])) for sheet in visible]
    except UserError:
        raise
    except Exception:  # openpyxl has no error type of its own for a damaged file
        raise UserError(
            "it is damaged, or an archive that is not an xlsx workbook. Open it in a spreadsheet "
            'and save it as "CSV UTF-8" or xlsx.'
        ) from None


def _as_csv(sheet: Any, formulas: Any) -> str:
    for each in (sheet, formulas):
        each.reset_dimensions()  # some programs state a wrong size
    text = io.StringIO()
    writer = csv.writer(text)
    cells = 0
    for number, (row, typed) in enumerate(zip(sheet.iter_rows(), formulas.values), 1):
        cells += len(row)
        if number > MAX_LINES or cells > MAX_CELLS or text.tell() > MAX_BYTES:
            raise UserError(TOO_BIG)
        shown = list(map(_shown, row, typed))
        writer.writerow(shown if any(shown) else ())
    # Formatting alone can stretch a sheet to its last row.
    return text.getvalue().rstrip("\r\n") + "\r\n"


def _shown(cell: Any, as_typed: object) -> str:
    if cell.value is None:
        # A formula that no spreadsheet has yet worked out must not pass for an empty cell.
        return as_typed if isinstance(as_typed, str) and cell.data_type == "n" else ""
    if isinstance(cell.value, datetime):
        # A bare date is stored as its first midnight, yet a deadline lasts to the day's end.
        has_time = cell.value.time() != time()
        return f"{cell.value:%Y-%m-%d %H:%M}" if has_time else f"{cell.value:%Y-%m-%d}"
    if type(cell.value) in (int, float) and "%" in cell.number_format:
        return f"{cell.value * 100:g}%"
    if type(cell.value) in (int, float) and cell.value % 1 == 0:
        # An id such as 00123 is often the number 123 in the format 00000.
        digits = len(cell.number_format) if set(cell.number_format) == {"0"} else 0
        return str(int(cell.value)).zfill(digits)
    return str(cell.value)
