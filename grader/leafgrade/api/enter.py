"""Takes in a whole sheet of hand marks, or none of it. Entering it again changes nothing."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from leafgrade.api.decisions import Checker, refuse_if_any
from leafgrade.api.marks import ClassMarks
from leafgrade.api.open_folder import Decided, OpenFolder
from leafgrade.api.sheet_news import SheetNews
from leafgrade.dates import deadline
from leafgrade.errors import UserError
from leafgrade.intake.hand_ins import HandIn
from leafgrade.intake.hand_marks import SheetRow, read_hand_marks
from leafgrade.intake.members import storable
from leafgrade.model import SheetRemarks
from leafgrade.notes import Decision
from leafgrade.tables.numbers import typed_number, typed_whole_number

_COPY_NUMBER = re.compile(r" ?\(\d+\)$")
_SPREADSHEETS_OWN = re.compile(r"0|#[A-Z/0]+[!?]?|=[A-Z(]\S*")  # such as #N/A


class Entered(NamedTuple):
    decided: Decided
    remarks: SheetRemarks


def enter(path: Path, out: Path, separate: bool = False) -> Entered:
    """If it is `separate`, its adjustments add to those that other sheets gave."""
    sheets: list[_Sheet] = []

    def checked(marks: ClassMarks) -> list[Decision]:
        sheets.append(_Sheet(path, marks, separate))
        return sheets[-1].decisions

    return Entered(OpenFolder(out).decide(checked), sheets[-1].remarks)


def undo_sheet(path: Path, out: Path) -> Decided:
    """Takes back all that it has ever given. The file need not be there."""

    def checked(marks: ClassMarks) -> list[Decision]:
        name = _sheet_name(path)
        numbers = [n for n, d in marks.in_force.items() if d.sheet == name]
        if not numbers:
            raise UserError(f"Nothing from {path} stands in {out}. Check both names.")
        reason = f"{storable(path.name)} taken back"
        return Checker(marks).all_of(Decision(srn="", reason=reason, undoes=n) for n in numbers)

    return OpenFolder(out).decide(checked)


def _sheet_name(path: Path) -> str:
    """The file viva (2).csv is viva.xlsx again, but each TA's folder may have its own viva.csv."""
    return storable(f"{path.resolve().parent.name}/{_COPY_NUMBER.sub('', path.stem)}")


class _Sheet:
    def __init__(self, path: Path, marks: ClassMarks, separate: bool) -> None:
        self._path, self._marks, self._checker = path, marks, Checker(marks)
        self._name = _sheet_name(path)
        self._by_login = {id_: row.srn for row in marks.rows.values() for id_ in row.platform_ids}
        # Cells are read in Unicode's plain forms, and an id from a file's name may not be in them.
        self._by_plain_id = {unicodedata.normalize("NFKC", key): key for key in marks.rows}
        entries, unread = read_hand_marks(path, marks.settings)
        self.decisions: list[Decision] = []
        self.remarks = SheetRemarks(unread)
        self._news = SheetNews(self._name, separate, marks, self.remarks)
        self._problems: list[tuple[int, str]] = []
        joined: dict[str, tuple[int, SheetRow]] = {}
        for order, entry in enumerate(entries):
            with self._noting_problems(order, entry):
                self._join(order, entry, joined)
        for srn, (order, entry) in joined.items():
            with self._noting_problems(order, entry):
                self._take(entry.cells, self._checker.hand_in(srn))
        self._look_for_what_is_gone({srn: entry.cells for srn, (_, entry) in joined.items()})
        refuse_if_any([problem for _, problem in sorted(self._problems)])

    @contextmanager
    def _noting_problems(self, order: int, entry: SheetRow) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            self._problems.append((order, f"{self._path.name}, {entry.place}: {error}"))

    def _join(self, order: int, entry: SheetRow, joined: dict[str, tuple[int, SheetRow]]) -> None:
        """A student can have several rows, as in a sheet for each item, if they agree."""
        if not any(entry.cells.values()):
            if not (entry.student and self._checker.has_row(entry.student.srn)):
                return
        elif entry.spills:
            raise UserError("It has more cells than the header. Put a cell with a comma in quotes.")
        srn = self._whose(entry).owner.srn
        _, first = joined.setdefault(srn, (order, entry))
        for column, text in entry.cells.items():
            if text and first.cells.get(column) not in (None, "", text):
                raise UserError(f"{srn} has another {column} in {first.place}. Make them one.")
            first.cells[column] = text or first.cells.get(column, "")

    def _take(self, cells: dict[str, str], hand_in: HandIn) -> None:
        filled = {column: text for column, text in cells.items() if text}
        news = self._news.of(self._draft(filled, hand_in), hand_in)
        if _columns_of(news):
            self.decisions.append(self._checker.one(news))
        elif filled:
            self.remarks.unchanged += 1

    def _look_for_what_is_gone(self, cells: dict[str, dict[str, str]]) -> None:
        """An empty cell changes nothing, so a bonus that moved to another row would count twice."""
        added = {
            (d.adjustment, d.comment): d.srn for d in self.decisions if d.adjustment or d.comment
        }
        for old in (d for d in self._marks.in_force.values() if d.sheet == self._name):
            now = cells.get(old.srn)
            if now is not None and all(now.get(column) != "" for column in _columns_of(old)):
                continue
            self.remarks.gone.append(old.srn)
            if (receiver := added.get((old.adjustment, old.comment), old.srn)) != old.srn:
                problem = (
                    f"{self._path.name} now gives {receiver} what it once gave {old.srn}. If that "
                    "was a slip, undo that student's decision first. If not, put their row back."
                )
                self._problems.append((0, problem))

    def _whose(self, entry: SheetRow) -> HandIn:
        if not (student := entry.student):
            raise UserError("It has no id. Add one, or delete the row.")
        logins = (self._by_login.get(id_, "") for id_ in student.platform_ids)
        ids = student.srn, self._by_plain_id.get(student.srn, ""), *logins
        known = (srn for srn in ids if srn and self._checker.has_row(srn))
        return self._checker.hand_in(next(known, student.srn))

    def _draft(self, cells: dict[str, str], hand_in: HandIn) -> Decision:
        comment, days_late = cells.get("comment", ""), cells.get("days_late")
        if _SPREADSHEETS_OWN.fullmatch(comment):
            raise UserError(f"comment is {comment[:40]!r}, left by a formula. Clear the cell.")
        return Decision(
            srn=hand_in.owner.srn,
            reason=cells.get("reason") or f"from {storable(self._path.name)}",
            sheet=self._name,
            rubric=tuple(
                (item, round(typed_number(item, cells[item], out_of=most), 2))
                for item, most in self._marks.settings.rubric.items()
                if item in cells
            ),
            adjustment=typed_number("adjust", cells["adjust"]) if "adjust" in cells else None,
            due=deadline(cells["due"]) if "due" in cells else None,
            days_late=typed_whole_number("days_late", days_late) if days_late else None,
            comment="\n".join(comment.splitlines()),
        )


def _columns_of(decision: Decision) -> list[str]:
    given = {
        "adjust": decision.adjustment,
        "comment": decision.comment or None,
        "due": decision.due,
        "days_late": decision.days_late,
    }
    return [*dict(decision.rubric), *(name for name, value in given.items() if value is not None)]
