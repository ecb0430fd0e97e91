"""What `leafgrade export` says of the sheet that it filled."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from leafgrade.gradebook.filling import ExportCase, ExportRemark, FilledSheet
from leafgrade.reports.notes import row_note
from leafgrade.reports.text import counted, number

HEADINGS = {
    ExportCase.UNDECIDED: "Not exported: undecided, or not yet marked by hand",
    ExportCase.CONFLICT: (
        "Not exported: the ids disagree. If this is the assignment's own sheet, give it to `grade` "
        "as --roster"
    ),
    ExportCase.NOT_IN_SHEET: "Not exported: in the class, but not found in the worksheet",
    ExportCase.NOT_IN_CLASS: "Left alone: in the worksheet, but not found in the class",
    ExportCase.NOT_DOWNLOADED: "Left alone: Moodle has a submission that is not graded",
    ExportCase.MAYBE_MISSING: "Left alone: missing, but a file may be theirs. Settle it first",
    ExportCase.MISSING: "Left alone: no submission. --zero-missing writes 0",
    ExportCase.LOCKED: "Left alone: locked in Moodle",
    ExportCase.EXCUSED: "Left alone: the cell holds a word. Clear it to have it filled",
    ExportCase.FILLED: "Left alone: the cell holds another mark. --overwrite replaces it",
    ExportCase.REPLACED: "Exported, replacing another mark",
    ExportCase.OTHER_SRN: "Exported by the platform's id, though the SRN differs",
    ExportCase.MAYBE_TEAM: "Exported, though under another name. For teams, see --roster",
    ExportCase.LATE: "Exported with no penalty, though late. Give `grade` this sheet as --roster",
    ExportCase.FLAGGED: "Exported, but worth a look",
}
_WITH_NOTES = (
    ExportCase.UNDECIDED,
    ExportCase.NOT_IN_SHEET,
    ExportCase.MAYBE_MISSING,
    ExportCase.FLAGGED,
)
_MOODLE_ORDER = (
    "Upload the worksheet first: the zip makes Moodle's grades newer than it. If Moodle skips "
    'marks as modified more recently, export a fresh worksheet, or tick "Allow updating records '
    'that have been modified more recently in Moodle than in the spreadsheet".'
)


def export_summary(filling: FilledSheet, written: list[Path], out: str) -> Iterator[str]:
    for case, heading in HEADINGS.items():
        if remarks := [remark for remark in filling.remarks if remark.case is case]:
            yield from (f"{heading} ({len(remarks)})", *_listed(_line(r, out) for r in remarks), "")
    sheet, same = filling.sheet, len(filling.marked) - filling.changed
    yield (
        f"Filled {filling.changed:,} of {counted(len(sheet.cells), 'row')} in {sheet.title!r}, "
        f"out of {number(sheet.maximum)}."
        + (f" {same:,} already had the right mark." if same else "")
    )
    if encoding := sheet.class_list.table.guessed_encoding:
        yield (
            f"The file was read as {encoding}. If the copy's header or names look wrong, save the "
            'file as "CSV UTF-8" and export again.'
        )
    yield f"Upload to {sheet.platform.title()}:" if sheet.platform else "Written:"
    yield from _listed(map(str, written))
    if sheet.platform == "moodle":
        yield _MOODLE_ORDER


def _listed(items: Iterable[str]) -> list[str]:
    """One line each, so that a line break in a cell cannot pass for a line of ours."""
    return ["  " + item.replace("\n", " ") for item in items]


def _line(remark: ExportRemark, out: str) -> str:
    who = remark.cell.student if remark.cell else remark.rows[0]
    return ": ".join(filter(None, [f"{who.srn} {who.name}".strip(), _detail(remark, out)]))


def _detail(remark: ExportRemark, out: str) -> str:
    content = remark.cell.content if remark.cell else ""
    if remark.case in _WITH_NOTES:
        return row_note(remark.rows[0], out)
    if remark.case in (ExportCase.CONFLICT, ExportCase.OTHER_SRN, ExportCase.MAYBE_TEAM):
        rows = (" ".join(filter(None, [r.srn, r.name, *r.platform_ids[:1]])) for r in remark.rows)
        return f"graded as {' or '.join(rows)}"
    if remark.case is ExportCase.REPLACED:
        return f"{content} is now {remark.mark}"
    return f"has {content}, ours is {remark.mark}" if content and remark.mark else ""
