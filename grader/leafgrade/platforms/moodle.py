"""Moodle: "Download all submissions", the grading worksheet, and the zip of feedback files.

The worksheet comes in the TA's language, so most of it is read by position and shape.
"""

import io
import re
import zipfile
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from leafgrade.errors import UserError
from leafgrade.model import Student
from leafgrade.platforms.marks_sheet import Cell, ClassList, MarksSheet, number_in
from leafgrade.platforms.upload import Listing, Named, Upload
from leafgrade.tables.columns import HEADER_WITHIN, Columns, columns_under, first_headed, label
from leafgrade.tables.table import Line

_NAME = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
# Such as "Teilnehmer/in11" or "参与者101", and not an id like "CS101" or "student101".
_PARTICIPANT = re.compile(r"(?:[A-Z][^\dA-Z]{3,}|[^\d\0-\x7f]\D+)\d+")
_STATUS = "e?sta[tdv].{0,4}|tila|durum|állapot|статус|κατάσταση|状态|狀態|状態|ステータス|상태"
# After " - ", a span of time says how late. Overdue and extended are both followed by a colon.
_HOW_LATE = re.compile(r" - (?:(?! - )[^:])*\d(?:(?! - )[^:])*(?: - |$)")
_DATE = re.compile(r"(?<!\d)20\d\d\D.*\d:\d\d")


def uploads_in(listing: Listing) -> dict[str, Named]:
    found = {}
    for name in listing:
        if match := _NAME.fullmatch(name):
            account = f"moodle:{match['id']}"
            upload = Upload(account=account, platform_ids=(account,), account_name=match["name"])
            found[name] = Named([upload], match["file"])
    return found


def class_list_columns(header: Line, lines: list[Line], srns: re.Pattern[str]) -> Columns | None:
    identifier = first_headed(header, "identifier")
    if not any(label(line[identifier]).startswith("participant") for line in lines):
        return _translated_columns(lines, srns)
    columns = columns_under(header, lines, srns, on_platform=True)
    status = first_headed(header, _STATUS)
    return replace(columns, platform="moodle", platform_id=identifier, status=status)


def _translated_columns(lines: list[Line], srns: re.Pattern[str]) -> Columns | None:
    """It starts with the participant and, unless marking is blind, the name."""
    rows = [line for line in lines if _PARTICIPANT.fullmatch(line[0]) and any(line.cells[3:])]
    above = [line for line in lines[:HEADER_WITHIN] if rows and line.number < rows[0].number]
    if not above or srns.fullmatch(rows[0][0]) or not (maximum := _maximum_column(rows)):
        return None
    status = first_headed(above[-1], _STATUS)
    if status is None and rows[0][maximum].isdigit() and rows[0][0].isascii():
        return None  # any class list can have a column of one whole number, such as the year
    columns = columns_under(above[-1], lines, srns, on_platform=True)
    names = columns.names or ([] if 1 in (status, maximum - 1, *columns.ids) else [1])
    return replace(columns, names=names, platform="moodle", platform_id=0, status=status)


def _maximum_column(rows: list[Line]) -> int | None:
    """The last column of one number, just after the grades."""
    for at in reversed(range(3, len(rows[0].cells))):
        numbers = {number_in(row[at]) for row in rows}
        if len(numbers) == 1 and None not in numbers:
            return None if any(row[at - 1].strip("-0123456789.,") for row in rows) else at
    return None


def _status(line: Line, columns: Columns) -> str:
    return re.sub(" [\u2010-\u2015] ", " - ", line[columns.status])  # editors lengthen dashes


def with_status(student: Student, line: Line, columns: Columns) -> Student:
    """The student with what the worksheet says of their submission."""
    status = _status(line, columns)
    says_late = bool(re.search(r"(?i)\blate\b", status))
    how_late = _HOW_LATE.search(status)
    late_by = how_late[0].strip(" -") if how_late else ""
    if says_late or re.match("(?i)submitted", status):
        return replace(
            student, late=says_late, late_by=late_by if says_late else "", handed_in=True
        )
    if re.match("(?i)no submission|new", status):
        return student
    if re.match("(?i)draft|reopened", status):
        return replace(student, handed_in=True)
    if late_by:
        return replace(student, late=True, late_by=late_by, handed_in=True)
    # In another language, only a date of change shows that there may be a submission.
    changed = any(_DATE.search(cell) for cell in line.cells[(columns.status or 0) + 1 :])
    on_time = bool(status) and ":" not in status
    return replace(student, late=False if on_time else None, handed_in=changed)


def marks_sheet(class_list: ClassList) -> MarksSheet:
    header, lines = class_list.columns.header, [line for line, _ in class_list.students]
    grade, maximum = first_headed(header, "grade"), first_headed(header, "maximumgrade")
    if (grade is None or maximum is None) and (maximum := _maximum_column(lines)):
        grade = maximum - 1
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
    changeable = first_headed(header, "gradecanbechanged")
    is_english = first_headed(header, "identifier") is not None
    cells = [
        Cell(
            line.number,
            student,
            content="" if line[grade] == "-" else line[grade],
            locked=label(line[changeable]) in ("no", "n", "false"),
            unknown_status="" if is_english else _status(line, class_list.columns).split(" - ")[0],
        )
        for line, student in class_list.students
    ]
    # Moodle never groups thousands, so 10.000 is ten.
    return MarksSheet(class_list, grade, lines[0][maximum], cells)


def filled(sheet: MarksSheet, marks: dict[int, str]) -> bytes:
    """The whole worksheet. Moodle skips a blank mark, and one that it has changed since."""
    changed = {c.row: marks[c.row] for c in sheet.cells if marks.get(c.row, c.content) != c.content}
    return sheet.class_list.table.with_column(sheet.column, changed)


def feedback_zip(feedback: Iterable[tuple[Cell, Mapping[str, bytes]]]) -> bytes:
    """For "Upload multiple feedback files in a zip". Each student has files by their suffix."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for cell, files in feedback:
            # Moodle splits the folder's name at underscores, and goes by the number alone.
            name = re.sub(r"[\W_]+", " ", cell.student.name).strip()[:60] or "Participant"
            folder = f"{name}_{cell.platform_id.removeprefix('moodle:')}_assignsubmission_file_"
            for suffix, content in sorted(files.items()):
                entry = zipfile.ZipInfo(f"{folder}/feedback{suffix}")
                archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return data.getvalue()
