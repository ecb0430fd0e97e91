"""What a student is told of which file counted. It names no file that may be someone else's."""

from collections.abc import Iterator

from leafgrade.gradebook.choice import FileChoice
from leafgrade.intake.hand_ins import HandIn
from leafgrade.intake.submissions import Submission
from leafgrade.notes import Note

_MOST_LISTED = 10


def which_file_counted(counted: Submission, choice: FileChoice, hand_in: HandIn) -> Iterator[Note]:
    yield Note("counted", counted.file.name, text=_time(counted))
    if any(reason.kind == "staff-chose-another" for reason in choice.set_aside.values()):
        yield Note("chosen-by-staff")
    given = (d for d in hand_in.decisions if d.owners and not d.dismisses_a_flag)
    may_be_a_slip = {digest for decision in given for digest in decision.digests}
    others = [
        Note(reason.kind, other.file.name, text=_time(other))
        for other, reason in choice.set_aside.items()
        if other.file.is_work
        and reason.kind not in ("helper", "identical", "staff-chose-another")
        and other.file.digest not in may_be_a_slip
        and (hand_in.owner.team or other.file.account == counted.file.account)
    ]
    yield from sorted(set(others), key=lambda note: (note.text, note.file, note.kind))[
        -_MOST_LISTED:
    ]


def _time(submission: Submission) -> str:
    time = submission.file.time
    return f"{time:%Y-%m-%d %H:%M}" if time else ""
