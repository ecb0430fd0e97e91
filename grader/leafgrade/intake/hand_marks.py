"""A TA's sheet of hand marks, comments, adjustments and deadlines, as people save one."""

import difflib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from leafgrade.errors import UserError
from leafgrade.intake.roster import is_no_student, students_in
from leafgrade.model import Student
from leafgrade.settings import Settings
from leafgrade.tables.columns import HEADER_WITHIN, columns_under, label, out_of, without_out_of
from leafgrade.tables.table import Line, Table, read_tables

# Besides the rubric's items, by their headers as `label` spells them.
_FIELDS = {
    "comment": "comment",
    "comments": "comment",
    "adjust": "adjust",
    "adjustment": "adjust",
    "due": "due",
    "duedate": "due",
    "deadline": "due",
    "dayslate": "days_late",
    "reason": "reason",
}
_EMPTY = ("", "-", "\u2013", "\u2014")


class Entry(NamedTuple):
    """A row that says something."""

    place: str  # such as "row 7"
    student: Student | None  # None if the row has no id
    cells: dict[str, str]  # by rubric item, or by one of the fields above


class HandMarks(NamedTuple):
    entries: list[Entry]
    unread: list[str]  # the headers of the columns that mean nothing to us


def read_hand_marks(path: Path, settings: Settings) -> HandMarks:
    """A workbook can have a sheet for each section."""
    try:
        tables = read_tables(path)
        found = [read for table in tables if (read := _read(table, settings, len(tables) > 1))]
        if not found:
            wanted = ", ".join([*settings.rubric, "comment", "adjust", "due"])
            rubric = "" if settings.rubric else " For hand marks, add a [rubric] to settings.toml."
            raise UserError(f"no column is headed {wanted} or days_late. Head one so.{rubric}")
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
    unread = dict.fromkeys(header for each in found for header in each.unread)
    return HandMarks([entry for each in found for entry in each.entries], list(unread))


def _read(table: Table, settings: Settings, names_sheet: bool) -> HandMarks | None:
    lines = [line for line in table.lines if any(line.cells)]
    # A title above the header can be an item's name, but it stands alone in its row.
    wide = [line for line in lines[:HEADER_WITHIN] if sum(map(bool, line.cells)) > 1]
    header = max(wide, key=lambda line: len(list(_meanings(line, settings))), default=None)
    fields = dict(_meanings(header, settings)) if header else {}
    if not header or set(fields.values()) <= {"reason"}:
        return None
    _refuse_doubtful_headers(header, fields, settings)
    # Without our own columns, since a comment can name another student.
    others = [_without(line, fields) for line in lines]
    columns = columns_under(_without(header, fields), others, settings.srn_pattern)
    if not (columns.ids or columns.logins):
        raise UserError("no student ids were found. Give their column the header SRN.")
    filled = {line.number: _cells(table, line, fields) for line in lines}
    body = [line for line in columns.body if filled[line.number]]
    found = students_in(body, columns, settings.srn_pattern)
    students = {line.number: student for line, student in found}
    sheet = f" of {table.sheet!r}" if names_sheet else ""
    entries = [
        Entry(f"row {line.number}{sheet}", students.get(line.number), filled[line.number])
        for line in body
        if not is_no_student(line, columns)
    ]
    known = {*fields, *columns.ids, *columns.logins, *columns.names, columns.section}
    return HandMarks(entries, [c for at, c in enumerate(header.cells) if c and at not in known])


def _meanings(header: Line, settings: Settings) -> Iterator[tuple[int, str]]:
    known = _FIELDS | {label(item): item for item in settings.rubric}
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
    return {
        meaning: table.whole_cell(line, at) if meaning == "comment" else line[at]
        for at, meaning in fields.items()
        if line[at] not in _EMPTY
    }
