"""What a row of a sheet adds to what is there, so that a sheet can be entered again and again."""

from collections.abc import Sequence

from msgspec.structs import replace

from leafgrade.api.marks import ClassMarks
from leafgrade.errors import UserError
from leafgrade.intake.hand_ins import HandIn
from leafgrade.model import SheetRemarks
from leafgrade.notes import Decision


class SheetNews:
    def __init__(
        self, name: str, is_separate: bool, marks: ClassMarks, remarks: SheetRemarks
    ) -> None:
        self._name, self._is_separate = name, is_separate
        self._marks, self._remarks = marks, remarks

    def of(self, draft: Decision, hand_in: HandIn) -> Decision:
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
            self._remarks.outdated.append(srn)
            return False
        if last.sheet != self._name:
            self._remarks.replaced.append(srn)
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
            self._remarks.outdated.append(draft.srn)  # the set mark has taken its place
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
