"""Decides whose mark goes into each cell of a worksheet, and which cells stay as they are."""

from collections import defaultdict
from collections.abc import Iterable
from enum import Enum

from msgspec import Struct

from leafgrade.export.worksheet import Slot, Worksheet, number_in
from leafgrade.marks.names import row_id
from leafgrade.marks.notes import LATENESS_UNKNOWN
from leafgrade.model import Row
from leafgrade.tables.columns import label


class Remark(Enum):
    """Headings of the lists that the TA is shown, the most pressing first."""

    UNDECIDED = "Not exported: undecided. Settle these with `leafgrade override`"
    CONFLICT = "Not exported: the ids disagree. Is the worksheet this assignment's?"
    NO_SLOT = "Not exported: in the class, but not found in the worksheet"
    NO_ROW = "Left alone: in the worksheet, but not found in the class"
    NOT_DOWNLOADED = "Left alone: Moodle has a submission that has not been graded"
    MAYBE_MISSING = "Left alone: missing, but a file may be theirs. Settle that row first"
    MISSING = "Left alone: no submission. --zero-missing writes 0"
    LOCKED = "Left alone: locked in Moodle"
    EXCUSED = "Left alone: the cell holds a word. Clear it to have it filled"
    FILLED = "Left alone: the cell holds another mark. --overwrite replaces it"
    REPLACED = "Exported, replacing another mark"
    OTHER_SRN = "Exported by the platform's id, though the SRN differs"
    LATE = "Exported with no penalty, though late. Give `grade` this worksheet as --roster"
    FLAGGED = "Exported, but worth a look"


class Filling(Struct):
    cells: dict[int, str] = {}  # the new ones, by row of the worksheet
    marked: list[tuple[Slot, Row]] = []  # whose cell now holds our mark
    remarks: dict[Remark, list[str]] = {}

    def note(self, remark: Remark, srn: str, name: str, detail: str = "") -> None:
        who = f"{srn} {name}".strip()
        self.remarks.setdefault(remark, []).append(f"{who}: {detail}" if detail else who)


def fill(sheet: Worksheet, rows: list[Row], zero_missing: bool, overwrite: bool) -> Filling:
    filling = Filling()
    for slot, row in _match(sheet, rows, filling):
        who = slot.student.srn, slot.student.name
        if row.score is None:
            filling.note(Remark.UNDECIDED, *who, row.note)
            continue
        mark = sheet.written(row.score / row.max_score * sheet.maximum)
        if reason := _reason_to_leave(slot, row, mark, zero_missing, overwrite):
            detail = f"has {slot.content}, ours is {mark}" if slot.content else ""
            filling.note(reason, *who, row.note if reason is Remark.MAYBE_MISSING else detail)
            continue
        filling.marked.append((slot, row))
        if number_in(slot.content) != number_in(mark):
            filling.cells[slot.row] = mark
            if slot.content:
                filling.note(Remark.REPLACED, *who, f"{slot.content} is now {mark}")
        if _srn_differs(slot, row):
            filling.note(Remark.OTHER_SRN, *who, f"graded as {row.srn}")
        if slot.student.late and LATENESS_UNKNOWN in row.note and not row.overridden:
            filling.note(Remark.LATE, *who)
        if row.flagged:
            filling.note(Remark.FLAGGED, *who, row.note)
    return filling


def _reason_to_leave(
    slot: Slot, row: Row, mark: str, zero_missing: bool, overwrite: bool
) -> Remark | None:
    there = number_in(slot.content)
    if there == number_in(mark):
        return None
    if slot.content and there is None:
        return Remark.EXCUSED
    if row.status == "missing":
        if row.flagged:
            return Remark.MAYBE_MISSING
        if slot.student.late is not None:  # Moodle says on time or late, so it has something
            return Remark.NOT_DOWNLOADED
        if not zero_missing:
            return Remark.MISSING
    if slot.locked:
        return Remark.LOCKED
    return Remark.FILLED if slot.content and not overwrite else None


def _match(sheet: Worksheet, rows: list[Row], filling: Filling) -> list[tuple[Slot, Row]]:
    """Pairs that leave no doubt. Everyone else is noted."""
    by_key: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        for key in {*row.platform_ids, row.srn.upper()}:
            by_key[key].append(row)
    pairs, seen = [], set[str]()
    for slot in sheet.slots:
        who = slot.student.srn, slot.student.name
        found = next((by_key[key] for key in _keys(slot) if key in by_key), [])
        seen.update(row.srn for row in found)
        found = [row for row in found if row.status != "missing"] or found
        if not found:
            filling.note(Remark.NO_ROW, *who)
        elif undecided := [row for row in found if row.score is None]:
            pairs.append((slot, undecided[0]))
        elif doubt := _doubt(slot, found, sheet.platform):
            filling.note(Remark.CONFLICT, *who, doubt)
        else:
            pairs.append((slot, found[0]))
    for row in rows:
        if row.srn not in seen:
            remark = Remark.UNDECIDED if row.score is None else Remark.NO_SLOT
            filling.note(remark, row.srn, row.name, row.note)
    return _without_rivals(pairs, filling)


def _keys(slot: Slot) -> Iterable[str]:
    logins = [key for key in slot.student.platform_ids if key.startswith("login:")]
    as_srns = [key.removeprefix("login:").upper() for key in logins]
    return [slot.platform_id, row_id(slot.student.srn), *logins, *as_srns]


def _doubt(slot: Slot, found: list[Row], platform: str) -> str:
    if len(found) > 1:
        return f"could be {' or '.join(row.srn for row in found)}"
    row = found[0]
    uploaders = [key for key in row.platform_ids if key.startswith(f"{platform}:")]
    if uploaders and slot.platform_id and slot.platform_id not in uploaders:
        return f"is {slot.platform_id} here, but {row.srn} is {uploaders[0]} in the class"
    # A Moodle team's number can equal a stranger's participant number.
    names = [sorted(label(name)) for name in (row.name, slot.student.name)]
    if platform == "moodle" and _srn_differs(slot, row) and all(names) and names[0] != names[1]:
        return f"{slot.platform_id} is {row.srn} {row.name} in the class"
    return ""


def _srn_differs(slot: Slot, row: Row) -> bool:
    """Only where the worksheet gives an SRN, and not just a login or the platform's number."""
    stand_ins = [key.removeprefix("login:").replace(":", "-") for key in slot.student.platform_ids]
    srn = row_id(slot.student.srn).lower()
    return srn != row.srn.lower() and srn not in stand_ins


def _without_rivals(pairs: list[tuple[Slot, Row]], filling: Filling) -> list[tuple[Slot, Row]]:
    """One mark never goes to two people, unless the platform's own ids say so."""
    claimants: dict[str, set[str]] = defaultdict(set)
    for slot, row in pairs:
        claimants[row.srn].add(slot.platform_id or slot.student.name)
    kept = []
    for slot, row in pairs:
        if len(claimants[row.srn]) == 1 or slot.platform_id in row.platform_ids:
            kept.append((slot, row))
        else:
            detail = f"more than one row of the worksheet matches {row.srn}"
            filling.note(Remark.CONFLICT, slot.student.srn, slot.student.name, detail)
    return kept
