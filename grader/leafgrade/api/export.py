"""A filled copy of a platform's sheet or a class list, and Moodle's zip of feedback."""

from pathlib import Path
from typing import NamedTuple

from leafgrade.api.marks import current_marks
from leafgrade.errors import UserError
from leafgrade.gradebook.filling import ExportCase, FilledSheet
from leafgrade.gradebook.outputs import write_keeping_earlier
from leafgrade.intake.members import storable
from leafgrade.intake.roster import read_class_list
from leafgrade.model import Changes, Standings
from leafgrade.platforms import canvas, moodle, plain_list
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
        class_list = read_class_list(path, book.read_settings().srn_pattern)
        sheet = _marks_sheet(path, class_list, column and storable(column), changes.standings)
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
        if not sheet.platform:
            files = {"filled.csv": plain_list.filled(sheet, filling.marks)}
        elif sheet.platform == "canvas":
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
    written = [
        write_keeping_earlier(out / "upload" / f"{path.stem}-{name}", data)
        for name, data in files.items()
    ]
    return Export(filling, written, changes)


def _marks_sheet(
    path: Path, class_list: ClassList, column: str | None, standings: Standings
) -> MarksSheet:
    try:
        if class_list.columns.platform == "moodle":
            return moodle.marks_sheet(class_list)
        if class_list.columns.platform == "canvas":
            return canvas.marks_sheet(class_list, column)
        return plain_list.marks_sheet(class_list, column, standings.lab.name, standings.max_score)
    except UserError as error:
        raise UserError(f"{path}: {error}") from None
