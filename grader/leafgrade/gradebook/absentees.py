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
        disputed = [row.srn for row, _ in rows if row.has_note("two-accounts")]
        self._strays = (*(owner.srn for owner in unowned), *disputed)

    def checked(self, row: Row, hand_in: HandIn) -> Row:
        if row.status != "missing":
            return row
        if self._teams:
            row = replace(row, status="needs-review", score=None)
            return row.with_notes(Note("may-be-in-team", srns=self._teams[:3]))
        if row.srn in self._suggested:
            note = Note("may-be-theirs", srns=(self._suggested[row.srn],))
            return replace(row.with_notes(note), flagged=True)
        if hand_in.student and hand_in.student.handed_in and not hand_in.ignored:
            return replace(row.with_notes(Note("worksheet-shows-submission")), flagged=True)
        if self._left_out:
            return row.with_notes(Note("may-be-left-out", self._left_out[0]))
        if self._strays:
            return row.with_notes(Note("some-file-has-no-owner", srns=self._strays[:1]))
        return row
