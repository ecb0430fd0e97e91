"""Takes in a whole sheet of hand marks, or none of it. Entering it again changes nothing."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from leafgrade.api.decisions import Checker, refuse_if_any
from leafgrade.api.marks import ClassMarks
from leafgrade.api.open_folder import Decided, OpenFolder
from leafgrade.dates import deadline
from leafgrade.errors import UserError
from leafgrade.intake.hand_ins import HandIn
from leafgrade.intake.hand_marks import Entry, read_hand_marks
from leafgrade.intake.members import as_text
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
        numbers = [n for n, d in marks.in_force.items() if d.sheet == _sheet_name(path)]
        if not numbers:
            raise UserError(f"Nothing from {path} stands in {out}. Check both names.")
        reason = f"{path.name} taken back"
        return Checker(marks).all_of(Decision(srn="", reason=reason, undoes=n) for n in numbers)

    return OpenFolder(out).decide(checked)


def _sheet_name(path: Path) -> str:
    """The file viva (2).csv is viva.xlsx again, but each TA's folder may have its own viva.csv."""
    return as_text(f"{path.resolve().parent.name}/{_COPY_NUMBER.sub('', path.stem)}")


class _Sheet:
    def __init__(self, path: Path, marks: ClassMarks, separate: bool) -> None:
        self._path, self._marks, self._checker = path, marks, Checker(marks)
        self._name = _sheet_name(path)
        self._is_separate = separate
        self._by_login = {id_: row.srn for row in marks.rows.values() for id_ in row.platform_ids}
        # Cells are read in Unicode's plain forms, and an id from a file's name may not be in them.
        self._by_plain_id = {unicodedata.normalize("NFKC", key): key for key in marks.rows}
        entries, unread = read_hand_marks(path, marks.settings)
        self.decisions: list[Decision] = []
        self.remarks = SheetRemarks(unread)
        self._problems: list[tuple[int, str]] = []
        joined: dict[str, tuple[int, Entry]] = {}
        for order, entry in enumerate(entries):
            with self._noting_problems(order, entry):
                self._join(order, entry, joined)
        for srn, (order, entry) in joined.items():
            with self._noting_problems(order, entry):
                self._take(entry.cells, self._checker.hand_in(srn))
        self._look_for_what_is_gone({srn: entry.cells for srn, (_, entry) in joined.items()})
        refuse_if_any([problem for _, problem in sorted(self._problems)])

    @contextmanager
    def _noting_problems(self, order: int, entry: Entry) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            self._problems.append((order, f"{self._path.name}, {entry.place}: {error}"))

    def _join(self, order: int, entry: Entry, joined: dict[str, tuple[int, Entry]]) -> None:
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
        news = self._news(self._draft(filled, hand_in), hand_in)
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
                self._problems.append(
                    (
                        0,
                        f"{self._path.name} now gives {receiver} what it once gave {old.srn}. If "
                        f"that was a slip, take it back first with override {old.srn} --undo. If "
                        "not, put that row back.",
                    )
                )

    def _whose(self, entry: Entry) -> HandIn:
        if not (student := entry.student):
            raise UserError("It has no id. Add one, or delete the row.")
        logins = (self._by_login.get(id_, "") for id_ in student.platform_ids)
        ids = student.srn, self._by_plain_id.get(student.srn, ""), *logins
        known = (srn for srn in ids if srn and self._checker.has_row(srn))
        return self._checker.hand_in(next(known, student.srn))

    def _draft(self, cells: dict[str, str], hand_in: HandIn) -> Decision:
        comment, days_late = cells.get("comment", ""), cells.get("days_late")
        if _SPREADSHEETS_OWN.fullmatch(comment):
            raise UserError(f"comment is {comment[:40]!r}, a formula's leavings. Clear the cell.")
        return Decision(
            srn=hand_in.owner.srn,
            reason=cells.get("reason") or f"from {self._path.name}",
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

    def _news(self, draft: Decision, hand_in: HandIn) -> Decision:
        """Without what is there already, or what staff have since corrected."""
        earlier, srn = hand_in.decisions, draft.srn
        rubric = tuple(
            (item, mark)
            for item, mark in draft.rubric
            if self._is_new(srn, mark, [(d, m) for d in earlier for i, m in d.rubric if i == item])
        )
        dues = [(d, d.due) for d in earlier if d.due]
        due = draft.due if self._is_new(srn, draft.due, dues) else None
        # A new deadline cancels what was said of the days late before it.
        since = dues[-1][0].number if dues else 0
        days = [(d, d.days_late) for d in earlier if d.days_late is not None and d.number >= since]
        is_new = self._is_new(srn, draft.days_late, [] if due else days)
        draft = replace(
            draft, rubric=rubric, due=due, days_late=draft.days_late if is_new else None
        )
        draft = replace(draft, adjustment=self._further_adjustment(draft, hand_in))
        return self._with_new_comment(draft, hand_in)

    def _is_new(self, srn: str, value: object, said: Sequence[tuple[Decision, object]]) -> bool:
        """`said` has each earlier value for this cell, the oldest first."""
        if value is None or not said:
            return value is not None
        last, current = said[-1]
        if value == current:
            return False
        by_this_sheet = [old for decision, old in said if decision.sheet == self._name]
        # A sheet that is new to us can be an old copy of marks.csv, with any value since corrected.
        if value in (by_this_sheet[-1:] or [old for _, old in said]):
            self.remarks.outdated.append(srn)
            return False
        if last.sheet != self._name:
            self.remarks.replaced.append(srn)
        return True

    def _further_adjustment(self, draft: Decision, hand_in: HandIn) -> float | None:
        """A sheet's cell is the whole of that sheet's adjustment."""
        if draft.adjustment is None:
            return None
        entered = [d for d in hand_in.decisions if d.sheet and d.adjustment]
        own = [d for d in entered if d.sheet == self._name]
        if draft.adjustment and entered and not (own or self._is_separate):
            raise UserError(
                f"{draft.srn} has an adjustment from the sheet {entered[-1].sheet}. If this is a "
                "new version of it, save it under that name. If it should add, use --separate."
            )
        further = round(draft.adjustment - sum(d.adjustment or 0 for d in own), 2)
        set_marks = (d for d in hand_in.decisions if d.score is not None)
        if further and own and any(marked.number > own[0].number for marked in set_marks):
            self.remarks.outdated.append(draft.srn)  # the set mark has taken its place
            return None
        return further or None

    def _with_new_comment(self, draft: Decision, hand_in: HandIn) -> Decision:
        row = self._marks.rows.get(draft.srn.upper())
        own = [d for d in hand_in.decisions if d.sheet == self._name and d.comment]
        first = next((d for d in own if not d.rewords), None)
        known = [comment.text for comment in row.comments] if row else []
        known += [own[-1].comment] if first else []
        if not draft.comment or draft.comment in known:
            return replace(draft, comment="")
        return replace(draft, rewords=first.number) if first else draft


def _columns_of(decision: Decision) -> list[str]:
    given = {
        "adjust": decision.adjustment,
        "comment": decision.comment or None,
        "due": decision.due,
        "days_late": decision.days_late,
    }
    return [*dict(decision.rubric), *(name for name, value in given.items() if value is not None)]
