"""Records one decision for some rows, or for a download. No student code runs."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from leafgrade.api.decisions import LAST, Checker
from leafgrade.api.open_folder import Decided, OpenFolder
from leafgrade.dates import deadline
from leafgrade.errors import UserError
from leafgrade.intake.members import storable
from leafgrade.notes import Decision


def override(
    out: Path,
    srns: Sequence[str],
    reason: str = "",
    score: float | None = None,
    adjustment: float | None = None,
    comment: str = "",
    due: str = "",
    days_late: int | None = None,
    file: str = "",
    owners: Sequence[str] = (),
    ignore: bool = False,
    undo: bool = False,
) -> Decided:
    marks = [mark for mark in (score, adjustment) if mark is not None]
    moves_a_mark = bool(marks or due or days_late is not None or file or owners)
    if (moves_a_mark or bool(comment.strip())) + ignore + undo != 1 or len(marks) > 1:
        raise UserError(
            "Say what to do: --score MARK or --adjust +N, --comment TEXT, --due DATE, --days-late "
            "N, --file NAME or --srn REAL_ID (which can be combined), or else --ignore or --undo "
            "alone."
        )
    if (moves_a_mark or ignore or undo) and not reason.strip():
        raise UserError("Give a reason with --reason. It goes in the log, for staff alone.")
    draft = Decision(
        srn="",
        reason=storable(reason),
        score=score,
        adjustment=adjustment,
        comment=storable(comment),
        due=deadline(due) if due else None,
        days_late=days_late,
        file=storable(file),
        owners=tuple(map(storable, owners)),
        ignored=ignore,
        undoes=LAST if undo else None,
    )
    drafts = [replace(draft, srn=storable(srn)) for srn in srns]
    return OpenFolder(out).decide(lambda marks: Checker(marks).all_of(drafts))
