"""A filled copy of the platform's sheet of marks, and Moodle's zip of feedback."""

import itertools
from pathlib import Path
from typing import NamedTuple

from leafgrade.api.marks import current_marks
from leafgrade.errors import MachineFault, UserError
from leafgrade.gradebook.filling import ExportCase, FilledSheet
from leafgrade.gradebook.outputs import write_atomically
from leafgrade.intake.roster import read_class_list
from leafgrade.model import Changes
from leafgrade.platforms import canvas, moodle
from leafgrade.platforms.marks_sheet import ClassList, MarksSheet
from leafgrade.reports.files import feedback_files


class Export(NamedTuple):
    filling: FilledSheet
    written: list[Path]
    changes: Changes


def export(
    path: Path,
    out: Path,
    column: str | None = None,
    zero_missing: bool = False,
    overwrite: bool = False,
) -> Export:
    with current_marks(out) as (book, changes):
        sheet = _marks_sheet(path, read_class_list(path, book.read_settings().srn_pattern), column)
        # A `grade` that is still running may have taken in an absentee's file.
        is_final = not any(notice.kind == "being-graded" for notice in changes.notices)
        filling = FilledSheet(sheet, changes.standings.rows, zero_missing and is_final, overwrite)
        cases = [remark.case for remark in filling.remarks]
        if cases.count(ExportCase.NOT_IN_CLASS) == len(sheet.cells):
            raise UserError(
                f"{path}: none of its students is in {out}. Check that both are this "
                "assignment's, and that the worksheet shows the students' ids. For teams, give "
                "`grade` a --roster that lists their members."
            )
        if sheet.platform == "canvas":
            files = {"filled.csv": canvas.filled(sheet, filling.marks)}
        else:
            feedback = (
                (cell, feedback_files(changes.standings, row, book.code))
                for cell, row in filling.marked
                if cell.platform_id
            )
            files = {
                "filled.csv": moodle.filled(sheet, filling.marks),
                "feedback.zip": moodle.feedback_zip(feedback),
            }
    written = [_write(out / "upload" / f"{path.stem}-{name}", data) for name, data in files.items()]
    return Export(filling, written, changes)


def _marks_sheet(path: Path, class_list: ClassList, column: str | None) -> MarksSheet:
    try:
        if class_list.columns.platform == "moodle":
            return moodle.marks_sheet(class_list)
        if class_list.columns.platform == "canvas":
            return canvas.marks_sheet(class_list, column)
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
    raise UserError(
        f"{path}: it is neither Moodle's grading worksheet (with the columns Identifier and Grade) "
        "nor Canvas's gradebook (Student, ID, Section and the assignment). Download one of those; "
        "for another platform, use marks.csv."
    )


def _write(path: Path, data: bytes) -> Path:
    """An earlier export is kept under another name, since the TA may have edited it."""
    try:
        path.parent.mkdir(exist_ok=True)
        if path.exists() and path.read_bytes() != data:
            names = (path.with_suffix(f".old-{n}{path.suffix}") for n in itertools.count(1))
            path.rename(next(name for name in names if not name.exists()))
    except OSError as error:
        raise MachineFault(
            f"Cannot write {path}: {error.strerror}. Close it in other programs, check that you "
            "may write there, and run the same command again."
        ) from None
    write_atomically(path, data)
    return path
