"""Finds the column to fill, and its maximum, in Moodle's worksheet or Canvas's gradebook."""

import re
from pathlib import Path

from msgspec import Struct

from leafgrade.errors import UserError
from leafgrade.tables.columns import Columns, first_headed, label
from leafgrade.tables.roster import ClassList, Student, read_class_list
from leafgrade.tables.table import Line, Table

_NUMBER = re.compile(r"(\d{1,3}(?:[., ]\d{3})+(?=[.,])|\d{1,9})(?:([.,])(\d+))?")


class Slot(Struct, frozen=True):
    """The cell for one student's mark."""

    row: int
    student: Student
    platform_id: str  # such as "moodle:48213"; empty if the row has none
    content: str
    locked: bool


class Worksheet(Struct, frozen=True):
    platform: str  # "moodle" or "canvas"
    table: Table
    column: int
    title: str  # the column's header
    maximum: float
    decimal_mark: str
    slots: list[Slot]

    def written(self, mark: float) -> str:
        return f"{mark:.2f}".replace(".", self.decimal_mark)


def number_in(cell: str) -> float | None:
    if parts := _NUMBER.fullmatch(cell):
        return float(re.sub(r"\D", "", parts[1]) + "." + (parts[3] or "0"))
    return None


def read_worksheet(path: Path, srn_pattern: re.Pattern[str], assignment: str | None) -> Worksheet:
    class_list = read_class_list(path, srn_pattern)
    try:
        return _worksheet(class_list, assignment)
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


def _worksheet(class_list: ClassList, assignment: str | None) -> Worksheet:
    columns = class_list.columns
    if columns.platform == "moodle":
        column, maximum = _moodle_column(columns.header, [line for line, _ in class_list.students])
    elif columns.platform == "canvas":
        column, maximum = _canvas_column(columns, assignment)
    else:
        raise UserError(
            "it is neither Moodle's grading worksheet (with the columns Identifier and Grade) nor "
            "Canvas's gradebook (Student, ID, Section and the assignment). Download one of those; "
            "for another platform, use marks.csv."
        )
    changeable = first_headed(columns.header, "gradecanbechanged")
    slots = [
        Slot(
            row=line.number,
            student=student,
            platform_id=next((k for k in student.platform_ids if not k.startswith("login:")), ""),
            content="" if line[column] == "-" else line[column],
            locked=label(line[changeable]) in ("no", "n", "false"),
        )
        for line, student in class_list.students
    ]
    numbers = map(_NUMBER.fullmatch, [maximum, *(slot.content for slot in slots)])
    return Worksheet(
        platform=columns.platform,
        table=class_list.table,
        column=column,
        title=columns.header[column],
        maximum=_maximum(maximum),
        decimal_mark=next((parts[2] for parts in numbers if parts and parts[2]), "."),
        slots=slots,
    )


def _maximum(cell: str) -> float:
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", cell):
        raise UserError(
            f"the maximum mark {cell} can be read in two ways. Write it with two decimals or none."
        )
    if maximum := number_in(cell):
        return maximum
    raise UserError(
        f"the maximum mark is {cell!r}, not a number above 0. Give the assignment its points on "
        "the platform, and download the file again."
    )


def _moodle_column(header: Line, lines: list[Line]) -> tuple[int, str]:
    grade, maximum = first_headed(header, "grade"), first_headed(header, "maximumgrade")
    if first_headed(header, "identifier") is None:
        # In another language: the maximum is the last column of numbers, just after the grade.
        numeric = [at for at in range(2, len(header.cells)) if _is_one_number(lines, at)]
        if numeric and all(not line[numeric[-1] - 1].strip("-0123456789.,") for line in lines):
            grade, maximum = numeric[-1] - 1, numeric[-1]
    if grade is None or maximum is None:
        raise UserError(
            "it lacks the column Grade or Maximum Grade. In Moodle, set the assignment's grade "
            "type to Point, and download the grading worksheet again."
        )
    for line in lines:
        if number_in(line[maximum]) != number_in(lines[0][maximum]):
            raise UserError(
                f"the maximum mark is {lines[0][maximum]!r} in row {lines[0].number} but "
                f"{line[maximum]!r} in row {line.number}. Download the worksheet again."
            )
    return grade, lines[0][maximum]


def _is_one_number(lines: list[Line], column: int) -> bool:
    first = number_in(lines[0][column])
    return first is not None and all(number_in(line[column]) == first for line in lines)


def _canvas_column(columns: Columns, wanted: str | None) -> tuple[int, str]:
    points = [line for line in columns.body if "pointspossible" in map(label, line.cells)]
    if not points:
        raise UserError(
            "it has no Points Possible row, so the maximum mark is unknown. Export the gradebook "
            "from Canvas again."
        )
    names = {  # each assignment goes by its header, its title and its id
        at: (parts[0], parts[1], parts[2])
        for at, cell in enumerate(columns.header.cells)
        if (parts := re.fullmatch(r"(.*?)\s*\((\d+)\)", cell, re.DOTALL))
        and label(points[0][at]) != "readonly"
    }
    if not names:
        raise UserError("it has no assignment. Publish one in Canvas, and export the file again.")
    chosen = [
        at
        for at, known_as in names.items()
        if wanted is None or wanted.strip().casefold() in map(str.casefold, known_as)
    ]
    if len(chosen) != 1:
        raise UserError(
            "say which assignment to fill, with --column and its title or number. It holds "
            f"{', '.join(repr(header) for header, _, _ in names.values())}."
        )
    return chosen[0], points[0][chosen[0]]
