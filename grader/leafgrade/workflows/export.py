"""`leafgrade export`: a filled copy of the TA's worksheet, and Moodle's feedback zip."""

import itertools
from pathlib import Path

from leafgrade.errors import MachineFault, UserError
from leafgrade.export.feedback_zip import feedback_zip
from leafgrade.export.matching import Filling, Remark, fill
from leafgrade.export.worksheet import Worksheet, read_worksheet
from leafgrade.gradebook.outputs import write_atomically
from leafgrade.gradebook.store import Gradebook
from leafgrade.reports.text import counted, number, safe
from leafgrade.workflows.publish import publish

FOLDER = "upload"


def export(
    worksheet: Path, out: Path, column: str | None, zero_missing: bool, overwrite: bool
) -> None:
    with Gradebook.open(out) as book:
        srn_pattern = book.read_settings().srn_pattern
        sheet = read_worksheet(worksheet, srn_pattern, column)
        # Published first, so that marks.csv and the feedback agree with what is uploaded.
        filling = fill(sheet, publish(book).rows, zero_missing, overwrite)
        if len(filling.remarks.get(Remark.NO_ROW, ())) == len(sheet.slots):
            raise UserError(
                f"{worksheet}: none of its students is in {out}. Check that both are this "
                "assignment's, and that the worksheet shows the students' ids."
            )
        files = {
            f"{worksheet.stem}-filled.csv": sheet.table.with_column(sheet.column, filling.cells)
        }
        if sheet.platform == "moodle":
            files[f"{worksheet.stem}-feedback.zip"] = feedback_zip(filling.marked, out / "feedback")
        for name, data in files.items():
            _write(out / FOLDER / name, data)
    for line in _summary(sheet, filling, [out / FOLDER / name for name in files]):
        print(safe(line).replace("\n", " "))


def _write(path: Path, data: bytes) -> None:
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


def _summary(sheet: Worksheet, filling: Filling, written: list[Path]) -> list[str]:
    lines = []
    for remark in Remark:
        if students := filling.remarks.get(remark):
            lines += [f"{remark.value} ({len(students)})", *(f"  {who}" for who in students), ""]
    same = len(filling.marked) - len(filling.cells)
    lines.append(
        f"Filled {len(filling.cells):,} of {counted(len(sheet.slots), 'row')} in {sheet.title!r}, "
        f"out of {number(sheet.maximum)}." + f" {same:,} already had the right mark." * bool(same)
    )
    return [*lines, f"Upload to {sheet.platform.title()}:", *(f"  {path}" for path in written)]
