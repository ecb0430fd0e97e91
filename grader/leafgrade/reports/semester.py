"""The semester's sheet, and what is said of it."""

import io
from collections.abc import Iterator
from pathlib import Path

from leafgrade.gradebook.semester import Record, Semester
from leafgrade.reports.marks_csv import csv_line, text_cell
from leafgrade.reports.terminal import Section
from leafgrade.reports.text import counted, number, safe, some

Cell = str | float | None
_WIDEST_COLUMN = 40


def semester_csv(semester: Semester) -> bytes:
    return b"".join(
        csv_line(text_cell(cell) if isinstance(cell, str) else number(cell) for cell in row)
        for row in _table(semester)
    )


def semester_xlsx(semester: Semester) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book, table = Workbook(write_only=True), _table(semester)
    sheet = book.create_sheet("Semester")
    sheet.freeze_panes = "B2"
    for at, column in enumerate(zip(*table), 1):
        width = min(max(len(str(cell or "")) for cell in column), _WIDEST_COLUMN)
        sheet.column_dimensions[get_column_letter(at)].width = width + 3

    def text(value: str, is_header: bool) -> object:
        cell = WriteOnlyCell(sheet, safe(value))
        cell.data_type = "s"  # or a name that starts with = would be a formula
        if is_header:
            cell.font = Font(bold=True)
        return cell

    for row in table:
        sheet.append([text(c, row is table[0]) if c and isinstance(c, str) else c for c in row])
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def _table(semester: Semester) -> list[list[Cell]]:
    header: list[Cell] = ["srn", "name", "section", *(week.name for week in semester.weeks)]
    header += ["total", "max_total", "percent", "note"]
    return [header, *(_row(record, semester) for record in semester.records)]


def _row(record: Record, semester: Semester) -> list[Cell]:
    start: list[Cell] = [record.srn, record.name, record.section, *record.marks]
    if record.total is None:
        marks = zip(semester.weeks, record.marks)
        waiting = [week.name for week, mark in marks if mark in ("needs-review", "not-listed")]
        return [*start, None, None, None, f"No total until this is settled: {', '.join(waiting)}."]
    points, most, dropped = record.total
    note = f"Not counted: {', '.join(dropped)}." if dropped else ""
    return [*start, round(points, 2), round(most, 2), round(100 * points / most, 2), note]


def semester_summary(semester: Semester, target: Path) -> Iterator[str | Section]:
    counts = f"the best {semester.best} count" if semester.best else "all count"
    yield (
        f"Wrote {target}: {counted(len(semester.records), 'student')} and "
        f"{counted(len(semester.weeks), 'week')}; {counts}."
    )
    yield Section(
        "Weeks",
        [
            f"{week.name}: out of {number(week.max_score)}, worth {number(week.weight)}, from "
            + ", ".join(folder.path for folder in week.folders)
            for week in semester.weeks
        ],
    )
    yield Section(
        "No total: undecided. Settle these, and run it again", _with(semester, "needs-review")
    )
    yield Section(
        "No total: on no roster of the week. Add their section's folder, or --zero-unlisted",
        _with(semester, "not-listed"),
    )
    folders = [folder for week in semester.weeks for folder in week.folders]
    flagged = ((f.path, [row.srn for row in f.rows if row.flagged]) for f in folders)
    yield Section(
        "Flagged: worth a look", [f"{path}: {some(srns)}" for path, srns in flagged if srns]
    )
    yield Section(
        "Left out: files of no sure owner",
        [
            f"{folder.path}: {some([row.srn for row in folder.unowned])}"
            for folder in folders
            if folder.unowned
        ],
    )


def _with(semester: Semester, mark: str) -> list[str]:
    waiting = [record for record in semester.records if not record.total]
    by_week = (
        (week, [record.srn for record in waiting if record.marks[at] == mark])
        for at, week in enumerate(semester.weeks)
    )
    return [f"{week.name}: {some(srns)}" for week, srns in by_week if srns]
