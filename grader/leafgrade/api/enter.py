"""Takes in a whole sheet of hand marks, or none of it. Entering it again changes nothing."""

from collections.abc import Callable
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
from leafgrade.notes import Decision
from leafgrade.tables.numbers import typed_number, typed_whole_number

T = TypeVar("T")


class Entered(NamedTuple):
    decided: Decided
    unchanged: int  # students for whom the sheet says nothing new
    kept: list[str]  # those whose later changes outlast an unchanged cell
    unread: list[str]  # headers


def enter(path: Path, out: Path) -> Entered:
    sheets: list[_Sheet] = []

    def checked(marks: ClassMarks) -> list[Decision]:
        sheets.append(_Sheet(path, marks))
        return sheets[-1].decisions

    decided, sheet = OpenFolder(out).decide(checked), sheets[-1]
    return Entered(decided, sheet.unchanged, list(sheet.kept), sheet.unread)


class _Sheet:
    def __init__(self, path: Path, marks: ClassMarks) -> None:
        self._path, self._marks, self._checker = path, marks, Checker(marks)
        self._name = stem(as_text(path.stem))  # "viva (2).csv" is viva.xlsx again
        self._by_login = {id_: row.srn for row in marks.rows.values() for id_ in row.platform_ids}
        entries, self.unread = read_hand_marks(path, marks.settings)
        self.decisions: list[Decision] = []
        self.unchanged = 0
        self.kept: dict[str, None] = {}
        self._seen: dict[str, Entry] = {}
        problems = []
        for entry in entries:
            try:
                self._take(entry)
            except UserError as error:
                problems.append(f"{path.name}, {entry.place}: {error}")
        refuse_if_any(problems)

    def _take(self, entry: Entry) -> None:
        hand_in = self._whose(entry)
        earlier = self._seen.setdefault(hand_in.owner.srn, entry)
        if earlier.cells != entry.cells:
            raise UserError(f"{hand_in.owner.srn} is also in {earlier.place}. Keep one row.")
        if earlier is not entry:
            return
        news = self._news(self._draft(entry, hand_in), hand_in)
        if news == Decision(srn=news.srn, reason=news.reason, sheet=news.sheet):
            self.unchanged += 1
        else:
            self.decisions.append(self._checker.one(news))

    def _whose(self, entry: Entry) -> HandIn:
        if not (student := entry.student):
            raise UserError("It has no id. Add one, or delete the row.")
        logins = (self._by_login.get(id_, "") for id_ in student.platform_ids)
        known = (srn for srn in (student.srn, *logins) if srn and self._checker.has_row(srn))
        return self._checker.hand_in(next(known, student.srn))

    def _draft(self, entry: Entry, hand_in: HandIn) -> Decision:
        cells = entry.cells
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
            days_late=typed_whole_number("days_late", cells["days_late"])
            if "days_late" in cells
            else None,
            comment="\n".join(cells.get("comment", "").splitlines()),
        )

    def _news(self, draft: Decision, hand_in: HandIn) -> Decision:
        """Without what is there already, or what this sheet said before staff changed it."""

        def if_new(value_of: Callable[[Decision], T | None]) -> T | None:
            said = [d for d in hand_in.decisions if value_of(d) is not None]
            by_this_sheet = [value_of(d) for d in said if d.sheet == self._name]
            value = value_of(draft)
            if value is None or (said and value_of(said[-1]) == value):
                return None
            if by_this_sheet[-1:] == [value]:
                self.kept[draft.srn] = None
                return None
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
        entered = [d for d in hand_in.decisions if d.sheet and d.adjustment is not None]
        so_far = round(sum(d.adjustment or 0 for d in entered), 2)
        further = round(draft.adjustment - so_far, 2)
        if further and so_far and entered[-1].sheet != self._name:
            raise UserError(
                f"{draft.srn} has {so_far:+g} from the sheet {entered[-1].sheet}. To replace that, "
                "give this file the same name. To add to it, use override --adjust."
            )
        return further or None

    def _with_new_comment(self, draft: Decision, hand_in: HandIn) -> Decision:
        row = self._marks.rows.get(draft.srn.upper())
        earlier = [d for d in hand_in.decisions if d.sheet == self._name and d.comment]
        there = [comment.text for comment in row.comments] if row else []
        if not draft.comment or draft.comment in [*there, *(d.comment for d in earlier[-1:])]:
            return replace(draft, comment="")
        return replace(draft, rewords=earlier[0].number) if earlier else draft
