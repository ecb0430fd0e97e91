"""Takes in a whole sheet of hand marks, or none of it. Entering it again changes nothing."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from leafgrade.api.decisions import Checker, refuse_if_any
from leafgrade.api.marks import ClassMarks
from leafgrade.api.open_folder import Decided, OpenFolder
from leafgrade.dates import deadline
from leafgrade.errors import UserError
from leafgrade.intake.hand_ins import HandIn
from leafgrade.intake.hand_marks import Entry, read_hand_marks
from leafgrade.intake.members import as_text
from leafgrade.intake.names import stem
from leafgrade.model import SheetRemarks
from leafgrade.notes import Decision
from leafgrade.tables.numbers import typed_number, typed_whole_number

T = TypeVar("T")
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


class _Sheet:
    def __init__(self, path: Path, marks: ClassMarks, separate: bool) -> None:
        self._path, self._marks, self._checker = path, marks, Checker(marks)
        self._name = stem(as_text(path.stem))  # "viva (2).csv" is viva.xlsx again
        self._is_separate = separate
        self._by_login = {id_: row.srn for row in marks.rows.values() for id_ in row.platform_ids}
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
                raise UserError(f"{srn} has another {column} in {first.place}. Keep one.")
            first.cells[column] = text or first.cells.get(column, "")

    def _take(self, cells: dict[str, str], hand_in: HandIn) -> None:
        own = [decision for decision in hand_in.decisions if decision.sheet == self._name]
        if any(cells.get(column) == "" for decision in own for column in _columns_of(decision)):
            self.remarks.emptied.append(hand_in.owner.srn)
        filled = {column: text for column, text in cells.items() if text}
        news = self._news(self._draft(filled, hand_in), hand_in)
        if _columns_of(news):
            self.decisions.append(self._checker.one(news))
        elif filled:
            self.remarks.unchanged += 1

    def _whose(self, entry: Entry) -> HandIn:
        if not (student := entry.student):
            raise UserError("It has no id. Add one, or delete the row.")
        logins = (self._by_login.get(id_, "") for id_ in student.platform_ids)
        known = (srn for srn in (student.srn, *logins) if srn and self._checker.has_row(srn))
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

        def if_new(value_of: Callable[[Decision], T | None]) -> T | None:
            said = [d for d in hand_in.decisions if value_of(d) is not None]
            value = value_of(draft)
            if value is None or not said:
                return value
            if value_of(said[-1]) == value:
                return None
            # This sheet's last word, or else any that an old copy of marks.csv could hold.
            outdated = [d for d in said if d.sheet == self._name][-1:] or said
            if value in map(value_of, outdated):
                self.remarks.outdated.append(draft.srn)
                return None
            if said[-1].sheet != self._name:
                self.remarks.replaced.append(draft.srn)
            return value

        def mark_for(item: str) -> Callable[[Decision], float | None]:
            return lambda decision: dict(decision.rubric).get(item)

        draft = replace(
            draft,
            rubric=tuple(pair for pair in draft.rubric if if_new(mark_for(pair[0])) is not None),
            due=if_new(lambda decision: decision.due),
            days_late=if_new(lambda decision: decision.days_late),
            adjustment=self._further_adjustment(draft, hand_in),
        )
        return self._with_new_comment(draft, hand_in)

    def _further_adjustment(self, draft: Decision, hand_in: HandIn) -> float | None:
        """A sheet's cell is the whole of that sheet's adjustment."""
        if draft.adjustment is None:
            return None
        entered = [d for d in hand_in.decisions if d.sheet and d.adjustment]
        own = [d.adjustment or 0 for d in entered if d.sheet == self._name]
        if draft.adjustment and entered and not (own or self._is_separate):
            raise UserError(
                f"{draft.srn} has an adjustment from the sheet {entered[-1].sheet}. If this is a "
                "new version of that sheet, give it that name. If it should add, use --separate."
            )
        return round(draft.adjustment - sum(own), 2) or None

    def _with_new_comment(self, draft: Decision, hand_in: HandIn) -> Decision:
        row = self._marks.rows.get(draft.srn.upper())
        earlier = [d for d in hand_in.decisions if d.sheet == self._name and d.comment]
        there = [comment.text for comment in row.comments] if row else []
        if not draft.comment or draft.comment in [*there, *(d.comment for d in earlier[-1:])]:
            return replace(draft, comment="")
        return replace(draft, rewords=earlier[0].number) if earlier else draft


def _columns_of(decision: Decision) -> list[str]:
    given = {
        "adjust": decision.adjustment,
        "comment": decision.comment or None,
        "due": decision.due,
        "days_late": decision.days_late,
    }
    return [*dict(decision.rubric), *(name for name, value in given.items() if value is not None)]
