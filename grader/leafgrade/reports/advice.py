"""The command that settles a note."""

from typing import NamedTuple

from leafgrade.notes import Note, NoteKind
from leafgrade.reports.shell import command


class Advice(NamedTuple):
    lead: str
    command: str


_SET_A_MARK = "--score MARK"
_CONFIRM = "--srn {row}"
# The words before the command, and the options of `override`.
_ADVICE: dict[NoteKind, tuple[str, str]] = {
    "say-whose": ("Say whose it is (or drop it with --ignore)", "--srn {likely_id}"),
    "name-the-members": (
        "Grade it with a --roster that has a Group column, or name each member, or the one "
        "student whose it is",
        "--srn REAL_ID --srn REAL_ID",
    ),
    "worksheet-shows-submission": ("Download it and grade it, or set a mark", _SET_A_MARK),
    "choose-a-file": ("Choose one, such as", "--file {file}"),
    "two-accounts": ("Give the other student theirs, such as", "--file {file} --srn REAL_ID"),
    "set-a-mark": ("Grade a readable copy in its place, or set a mark", _SET_A_MARK),
    "other-lab": ("Grade the right file in its place, or set a mark", _SET_A_MARK),
    "mend-a-copy": (
        "Or mend that in a copy, see what the explain command gives the copy, and set the mark",
        _SET_A_MARK,
    ),
    "helper-with-no-owner": (
        "If that is theirs, give it to them with --srn and grade again. If not",
        _CONFIRM,
    ),
    "better-file": ("To count it", "--file {file}"),
    "say-how-late": ("Look it up on the platform, and say (0 is on time)", "--days-late DAYS"),
    "rubric-since-set-mark": ("Say which is the final mark", _SET_A_MARK),
    "dismiss": ("If all is well", _CONFIRM),
    "repeat-or-undo": ("Override it again, or take it back", "--undo"),
    "confirm-or-undo": ("Look again and, if all still holds", _CONFIRM),
}
# The same for `grade`.
_GRADE_AGAIN: dict[NoteKind, tuple[str, str]] = {
    "not-graded-yet": ("To get its mark", ""),
    "machine-fault": ("To get its mark", ""),
    "other-version": ("On Linux, have it graded by a Python that has that", "--python PATH"),
}


def advice(note: Note, row: str, out: str) -> Advice | None:
    if note.kind in _GRADE_AGAIN:
        lead, options = _GRADE_AGAIN[note.kind]
        return Advice(lead, command("grade", *options.split(), "--out", out))
    if note.kind not in _ADVICE:
        return None
    lead, options = _ADVICE[note.kind]
    likely_id = note.srns[0] if note.srns else "REAL_ID"
    words = [word.format(row=row, file=note.file, likely_id=likely_id) for word in options.split()]
    return Advice(lead, command("override", row, *words, "--reason", "WHY", "--out", out))
