"""Keeps a student with no file from passing for absent while some file may be theirs."""

from collections.abc import Sequence

from msgspec.structs import replace

from leafgrade.intake.hand_ins import HandIn
from leafgrade.model import Row
from leafgrade.notes import Note


class Absentees:
    def __init__(self, rows: list[tuple[Row, HandIn]], left_out: Sequence[str]) -> None:
        self._left_out = left_out
        unowned = [hand_in.owner for _, hand_in in rows if hand_in.owner.doubt and hand_in.files]
        self._suggested = {srn: owner.srn for owner in unowned for srn in owner.suggestions}
        self._teams = tuple(owner.srn for owner in unowned if owner.is_team)
        disputed = [row.srn for row, _ in rows if row.rivals and row.has_note("two-accounts")]
        self._strays = (*(owner.srn for owner in unowned), *disputed)

    def checked(self, row: Row, hand_in: HandIn) -> Row:
        if not row.lacks_a_file or not (doubt := self._doubt(row, hand_in)):
            return row
        row = row.with_notes(doubt)
        # Hand marks alone would make a mark that export takes for final.
        if doubt.kind == "may-be-in-team" or row.status != "missing":
            return replace(row, status="needs-review", score=None, subtotal=None)
        is_about_them = doubt.kind in ("may-be-theirs", "worksheet-shows-submission")
        return replace(row, flagged=row.flagged or is_about_them)

    def _doubt(self, row: Row, hand_in: HandIn) -> Note | None:
        if self._teams:
            return Note("may-be-in-team", srns=self._teams[:3])
        if row.srn in self._suggested:
            return Note("may-be-theirs", srns=(self._suggested[row.srn],))
        if hand_in.student and hand_in.student.handed_in and not hand_in.ignored:
            return Note("worksheet-shows-submission")
        if self._left_out:
            return Note("may-be-left-out", self._left_out[0])
        return Note("some-file-has-no-owner", srns=self._strays[:1]) if self._strays else None
