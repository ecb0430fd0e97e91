"""Decides whose mark goes into each cell of a platform's sheet, and which cells are left."""

from collections import defaultdict
from enum import Enum, auto

from msgspec import Struct

from leafgrade.intake.accounts import has_stand_in_id
from leafgrade.intake.names import row_id
from leafgrade.intake.people import BLIND_NAME
from leafgrade.intake.person_names import is_same_name, share_a_word
from leafgrade.model import Row
from leafgrade.platforms.marks_sheet import Cell, MarksSheet, number_in
from leafgrade.tables.columns import label


class ExportCase(Enum):
    """What the TA is told of, the most pressing first."""

    UNDECIDED = auto()
    CONFLICT = auto()
    NOT_IN_SHEET = auto()
    NOT_IN_CLASS = auto()
    NOT_DOWNLOADED = auto()
    MAYBE_MISSING = auto()
    MISSING = auto()
    LOCKED = auto()
    EXCUSED = auto()
    FILLED = auto()
    REPLACED = auto()
    OTHER_SRN = auto()
    MAYBE_TEAM = auto()
    LATE = auto()
    FLAGGED = auto()


class ExportRemark(Struct, frozen=True):
    case: ExportCase
    cell: Cell | None
    rows: tuple[Row, ...] = ()  # that match the cell
    mark: str = ""  # ours, as the sheet would have it


class FilledSheet:
    def __init__(self, sheet: MarksSheet, rows: list[Row], zero_missing: bool, overwrite: bool):
        self.sheet, self._zero_missing, self._overwrite = sheet, zero_missing, overwrite
        self.remarks: list[ExportRemark] = []
        self.marked: list[tuple[Cell, Row]] = []  # whose cell now holds our mark
        self.marks: dict[int, str] = {}  # those cells' text, by the sheet's row
        self.changed = 0
        self._teams = {label(cell.student.team) for cell in sheet.cells}
        pairs = self._without_rivals(self._match(rows))
        self._statuses_with_files = {cell.unknown_status for cell, row in pairs if row.file} - {""}
        decimal_mark = sheet.decimal_mark()
        for cell, row in pairs:
            if row.score is None:
                self.remarks.append(ExportRemark(ExportCase.UNDECIDED, cell, (row,)))
            else:
                mark = f"{row.score / row.max_score * sheet.maximum:.2f}"
                self._fill(cell, row, mark.replace(".", decimal_mark))

    def _fill(self, cell: Cell, row: Row, mark: str) -> None:
        is_there = number_in(cell.content) == number_in(mark)
        if not is_there and (reason := self._reason_to_leave(cell, row)):
            self.remarks.append(ExportRemark(reason, cell, (row,), mark))
            return
        self.marked.append((cell, row))
        self.marks[cell.row] = cell.content if is_there else mark
        self.changed += not is_there
        is_from_canvas = row.name.islower()  # as its file names spell people
        is_late_unseen = cell.student.late and row.has_note("lateness-unknown")
        cases = {
            ExportCase.REPLACED: cell.content and not is_there,
            ExportCase.OTHER_SRN: _srn_differs(cell, row),
            ExportCase.MAYBE_TEAM: is_from_canvas and _names_differ(cell, row),
            ExportCase.LATE: is_late_unseen and not row.overridden,
            ExportCase.FLAGGED: row.flagged,
        }
        self.remarks += [ExportRemark(case, cell, (row,), mark) for case in cases if cases[case]]

    def _reason_to_leave(self, cell: Cell, row: Row) -> ExportCase | None:
        if cell.content and number_in(cell.content) is None:
            return ExportCase.EXCUSED
        if row.lacks_a_file:
            has_file = cell.student.handed_in or cell.unknown_status in self._statuses_with_files
            if has_file or row.has_note("worksheet-shows-submission"):
                return ExportCase.NOT_DOWNLOADED
        if row.status == "missing":
            if row.flagged or row.has_note("some-file-has-no-owner", "may-be-left-out"):
                return ExportCase.MAYBE_MISSING
            if not self._zero_missing:
                return ExportCase.MISSING
        if cell.locked:
            return ExportCase.LOCKED
        return ExportCase.FILLED if cell.content and not self._overwrite else None

    def _match(self, rows: list[Row]) -> list[tuple[Cell, Row]]:
        """Pairs that leave no doubt. Everyone else gets a remark."""
        by_key: dict[str, list[Row]] = defaultdict(list)
        for row in rows:
            for key in {*row.platform_ids, row.srn.upper()}:
                by_key[key].append(row)
        pairs, seen = [], set[str]()
        for cell in self.sheet.cells:
            found = next((by_key[key] for key in _keys(cell) if key in by_key), [])
            seen.update(row.srn for row in found)
            found = [row for row in found if row.status != "missing"] or found
            if not found:
                self.remarks.append(ExportRemark(ExportCase.NOT_IN_CLASS, cell))
            elif undecided := [row for row in found if row.score is None]:
                pairs.append((cell, undecided[0]))
            elif len(found) > 1 or self._is_someone_elses(cell, found[0]):
                self.remarks.append(ExportRemark(ExportCase.CONFLICT, cell, tuple(found)))
            else:
                pairs.append((cell, found[0]))
        for row in rows:
            if row.srn not in seen:
                case = ExportCase.UNDECIDED if row.score is None else ExportCase.NOT_IN_SHEET
                self.remarks.append(ExportRemark(case, None, (row,)))
        return pairs

    def _is_someone_elses(self, cell: Cell, row: Row) -> bool:
        ids = [id_ for id_ in row.platform_ids if id_.startswith(f"{self.sheet.platform}:")]
        if ids and cell.platform_id and cell.platform_id not in ids:
            return True
        # A Moodle team's number can equal a stranger's participant number.
        if self.sheet.platform != "moodle" or row_id(cell.student.srn) == row.srn.upper():
            return False
        if not _names_differ(cell, row):
            return False
        is_team = label(row.name) in self._teams
        return is_team or _srn_differs(cell, row) or not share_a_word(row.name, cell.student.name)

    def _without_rivals(self, pairs: list[tuple[Cell, Row]]) -> list[tuple[Cell, Row]]:
        """One mark never goes to two people, unless the platform's own ids say so."""
        claimants: dict[str, set[str]] = defaultdict(set)
        for cell, row in pairs:
            claimants[row.srn].add(cell.platform_id or cell.student.name)
        kept = []
        for cell, row in pairs:
            if len(claimants[row.srn]) == 1 or cell.platform_id in row.platform_ids:
                kept.append((cell, row))
            else:
                self.remarks.append(ExportRemark(ExportCase.CONFLICT, cell, (row,)))
        return kept


def _keys(cell: Cell) -> list[str]:
    logins = [key for key in cell.student.platform_ids if key.startswith("login:")]
    as_srns = [key.removeprefix("login:").upper() for key in logins]
    return [cell.platform_id, row_id(cell.student.srn), *logins, *as_srns]


def _srn_differs(cell: Cell, row: Row) -> bool:
    return row_id(cell.student.srn) != row.srn.upper() and not has_stand_in_id(cell.student)


def _names_differ(cell: Cell, row: Row) -> bool:
    known = cell.student.name and row.name not in ("", BLIND_NAME)
    return bool(known) and not is_same_name(row.name, cell.student.name)
