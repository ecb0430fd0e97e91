"""A TA's sheet of hand marks, comments, adjustments and deadlines, as people save one."""

import difflib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from leafgrade.errors import UserError
from leafgrade.intake.roster import is_no_student, students_in
from leafgrade.model import Student
from leafgrade.settings import SHEET_FIELDS, Settings
from leafgrade.tables.columns import (
    HEADER_WITHIN,
    columns_under,
    header_of,
    label,
    out_of,
    without_out_of,
)
from leafgrade.tables.table import Line, Table, read_tables

_EMPTY = ("", "-", "\u2013", "\u2014")


class SheetRow(NamedTuple):
    place: str  # such as "row 7"
    student: Student | None  # None if the row has no id
    cells: dict[str, str]  # by rubric item, or by one of the fields above; they may be empty
    spills: bool  # it has more cells than its header, as when a comma was typed in one


class HandMarks(NamedTuple):
    entries: list[SheetRow]
    unread: list[str]  # the headers of the columns that mean nothing to us


def read_hand_marks(path: Path, settings: Settings) -> HandMarks:
    """A workbook can have several sheets, and a sheet several tables, one below the other."""
    entries: list[SheetRow] = []
    unread: list[str] = []
    try:
        tables = read_tables(path)
        for table in tables:
            sheet = f" of {table.sheet!r}" if tables[1:] else ""
            for header, *body in _blocks(table, settings):
                found = _read(table, header, body, sheet, settings)
                entries += found.entries
                unread += [f"{header!r}{sheet}" for header in found.unread]
        if not entries:
            wanted = ", ".join([*settings.rubric, "comment", "adjust", "due"])
            rubric = "" if settings.rubric else " For hand marks, add a [rubric] to settings.toml."
            raise UserError(f"no students' column is headed {wanted} or days_late.{rubric}")
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
    return HandMarks(entries, list(dict.fromkeys(unread)))


def _blocks(table: Table, settings: Settings) -> list[list[Line]]:
    """Each header with its rows. A row that repeats the ids' heading is a new header."""
    lines = [line for line in table.lines if any(line.cells)]
    # A title above the header can be an item's name, but it stands alone in its row.
    wide = [line for line in lines[:HEADER_WITHIN] if sum(map(bool, line.cells)) > 1]
    first = header_of(wide, settings.srn_pattern)
    if not (first.cells and dict(_meanings(first, settings))):
        meant = (line for line in wide if dict(_meanings(line, settings)))
        first = next(meant, first if first.cells else next(iter(wide), first))
    known = dict(_meanings(first, settings))
    headings = [cell for at, cell in enumerate(first.cells) if cell and at not in known][:1]
    blocks: list[list[Line]] = []
    for line in lines if first.cells else ():
        has_id = any(map(settings.srn_pattern.fullmatch, line.cells))
        is_header = not has_id and (
            any(heading in line.cells for heading in headings)
            or (header_of([line], settings.srn_pattern).cells and dict(_meanings(line, settings)))
        )
        if line is first or (blocks and is_header):
            blocks.append([line])
        elif blocks:
            blocks[-1].append(line)
    return blocks


def _read(
    table: Table, header: Line, body: list[Line], sheet: str, settings: Settings
) -> HandMarks:
    fields, pattern = dict(_meanings(header, settings)), settings.srn_pattern
    _refuse_doubtful_headers(header, fields, settings)
    # Without our own columns, since a comment can name another student.
    columns = columns_under(_without(header, fields), [_without(b, fields) for b in body], pattern)
    known = {*fields, *columns.ids, *columns.logins, *columns.names, columns.section}
    unread = [cell for at, cell in enumerate(header.cells) if cell and at not in known]
    if set(fields.values()) <= {"reason"}:
        return HandMarks([], unread)
    if not (columns.ids or columns.logins):
        raise UserError("no student ids were found. Give their column the header SRN.")
    entries = []
    # Some programs end each row with a separator, but for the header.
    ends_each_row_so = len(body) > 2 and len({len(line.cells) for line in body}) == 1
    # A title or a signature has no marks, and need not have an id.
    listed = [b for b in columns.body if any(b[at] for at in columns.ids + columns.logins)]
    students = {line.number: student for line, student in students_in(listed, columns, pattern)}
    for line, rest in zip(body, columns.body):
        cells, student = _cells(table, line, fields), students.get(line.number)
        if student or (any(cells.values()) and not is_no_student(rest, columns)):
            extra = [] if table.sheet else line.cells[len(header.cells) :]
            spills = any(extra) or bool(extra and not ends_each_row_so)
            entries.append(SheetRow(f"row {line.number}{sheet}", student, cells, spills))
    return HandMarks(entries, unread)


def _meanings(header: Line, settings: Settings) -> Iterator[tuple[int, str]]:
    known = SHEET_FIELDS | {label(item): item for item in settings.rubric}
    for at, cell in enumerate(header.cells):
        bare = label(without_out_of(cell))
        spellings = label(cell), bare, re.sub("^rubric|(marks?|score|points)$", "", bare)
        if meaning := next((known[word] for word in spellings if word in known), None):
            yield at, meaning


def _refuse_doubtful_headers(header: Line, fields: dict[int, str], settings: Settings) -> None:
    seen: dict[str, str] = {}
    for at, meaning in fields.items():
        if meaning in seen:
            raise UserError(f"{seen[meaning]!r} and {header[at]!r} are both {meaning}. Keep one.")
        seen[meaning] = header[at]
        most, stated = settings.rubric.get(meaning), out_of(header[at])
        if most and stated not in (None, most):
            raise UserError(
                f"the column {header[at]!r} is out of {stated:g}, but {meaning} is out of {most:g} "
                "in settings.toml. Make the two agree."
            )
    absent = [word for word in (*settings.rubric, "comment", "adjust") if word not in seen]
    for cell in (cell for at, cell in enumerate(header.cells) if at not in fields):
        if near := difflib.get_close_matches(cell.lower(), absent, n=1, cutoff=0.8):
            raise UserError(f"the column {cell!r} may mean {near[0]}. Spell it so, or rename it.")


def _without(line: Line, fields: dict[int, str]) -> Line:
    cells = ["" if at in fields else cell for at, cell in enumerate(line.cells)]
    return Line(line.number, cells, line.text)


def _cells(table: Table, line: Line, fields: dict[int, str]) -> dict[str, str]:
    cells = dict.fromkeys(fields.values(), "")
    for at, meaning in fields.items():
        if line[at] not in _EMPTY:
            cells[meaning] = table.whole_cell(line, at) if meaning == "comment" else line[at]
    return cells
