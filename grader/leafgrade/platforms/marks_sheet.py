"""A platform's file of marks, ready to be filled in."""

import re

from msgspec import Struct

from leafgrade.errors import UserError
from leafgrade.model import Student
from leafgrade.tables.columns import Columns
from leafgrade.tables.table import Line, Table

_NUMBER = re.compile(r"(\d{1,3}(?:[., ]\d{3})+(?=[.,])|\d{1,9})(?:([.,])(\d+))?")


class ClassList(Struct, frozen=True):
    table: Table
    columns: Columns
    students: list[tuple[Line, Student]]  # a student who is listed twice is here twice


class Cell(Struct, frozen=True):
    """Where one student's mark goes."""

    row: int
    student: Student
    content: str
    locked: bool = False
    unknown_status: str = ""  # of the submission, in a language that we cannot read

    @property
    def platform_id(self) -> str:
        """Such as "moodle:48213"; empty if the row has none."""
        return next(iter(self.student.platform_numbers), "")


class MarksSheet(Struct, frozen=True):
    class_list: ClassList
    column: int
    maximum_text: str
    cells: list[Cell]
    new_title: str = ""  # if the column is not there yet

    def __post_init__(self) -> None:
        if not self.maximum:
            raise UserError(
                f"the maximum mark is {self.maximum_text!r}, not a number above 0. Give the "
                "assignment its points on the platform, and download the file again."
            )

    @property
    def platform(self) -> str:
        """Empty for a plain class list."""
        platform = self.class_list.columns.platform
        return platform if platform in ("moodle", "canvas") else ""

    @property
    def title(self) -> str:
        return self.new_title or self.class_list.columns.header[self.column]

    @property
    def maximum(self) -> float:
        return number_in(self.maximum_text) or 0

    def decimal_mark(self) -> str:
        numbers = map(_NUMBER.fullmatch, [self.maximum_text, *(c.content for c in self.cells)])
        usual = "," if self.class_list.table.separator == ";" and not self.platform else "."
        return next((parts[2] for parts in numbers if parts and parts[2]), usual)


def number_in(cell: str) -> float | None:
    if parts := _NUMBER.fullmatch(cell):
        return float(re.sub(r"\D", "", parts[1]) + "." + (parts[3] or "0"))
    return None
