"""A class list that is no platform's sheet of marks, with a column to fill or room for one."""

import re

from leafgrade.errors import UserError
from leafgrade.platforms.marks_sheet import Cell, ClassList, MarksSheet
from leafgrade.tables.columns import headed, label, out_of, without_out_of

_FOR_MARKS = "marks?|score|grade|points"


def marks_sheet(class_list: ClassList, title: str | None, lab: str, most: float) -> MarksSheet:
    """The marks are scaled if the column's header says what it is out of."""
    header = class_list.columns.header
    wanted = re.escape(label(title)) if title else f"{_FOR_MARKS}|{re.escape(label(lab))}"
    found = headed(header, wanted) or [
        at for at, cell in enumerate(header.cells) if re.fullmatch(wanted, _name(cell))
    ]
    if len(found) > 1:
        names = " or ".join(repr(header[at]) for at in found)
        raise UserError(f"say with --column whether to fill {names}, or name a new column.")
    if found and found[0] in (*class_list.columns.ids, *class_list.columns.names):
        raise UserError(f"{header[found[0]]!r} says who the students are. Name another --column.")
    column = found[0] if found else max(len(line.cells) for line in class_list.table.lines)
    new_title = "" if found else title or lab
    cells = [
        Cell(line.number, student, "" if line[column] == "-" else line[column])
        for line, student in class_list.students
    ]
    maximum = out_of(new_title or header[column]) or most
    return MarksSheet(class_list, column, f"{maximum:.2f}".removesuffix(".00"), cells, new_title)


def _name(header: str) -> str:
    """Blackboard and Brightspace put the maximum and the like in brackets after it."""
    return label(re.split(r"[\[<]", without_out_of(header.partition("[")[0]))[0])


def filled(sheet: MarksSheet, marks: dict[int, str]) -> bytes:
    cells = {cell.row: marks.get(cell.row, "") for cell in sheet.cells if sheet.new_title} | marks
    if sheet.new_title:
        cells[sheet.class_list.columns.header.number] = sheet.new_title
    return sheet.class_list.table.with_column(sheet.column, cells)
