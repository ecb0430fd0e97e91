"""Records a person's decision about one row, or one download. No student code runs."""

import difflib
import os
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from leafgrade.api.marks import is_up_to_date, update_marks, whole_class
from leafgrade.errors import UserError
from leafgrade.gradebook.decisions import in_force
from leafgrade.gradebook.file_option import matching, shortest_name
from leafgrade.gradebook.store import Gradebook
from leafgrade.gradebook.whole_class import WholeClass
from leafgrade.intake.hand_ins import HandIn
from leafgrade.intake.members import as_text
from leafgrade.intake.names import row_id
from leafgrade.intake.submissions import Submission
from leafgrade.model import Changes
from leafgrade.notes import Decision


def override(
    out: Path,
    srn: str,
    reason: str,
    score: float | None = None,
    adjustment: float | None = None,
    comment: str = "",
    file: str = "",
    owners: Sequence[str] = (),
    ignore: bool = False,
    undo: bool = False,
) -> tuple[Decision, Changes]:
    marks = [mark for mark in (score, adjustment) if mark is not None]
    decides = bool(marks or comment.strip() or file or owners)
    if decides + ignore + undo != 1 or len(marks) > 1:
        raise UserError(
            "Say what to do: --score MARK or --adjust +N, --comment TEXT, --file NAME or --srn "
            "REAL_ID (which can be combined), or else --ignore or --undo alone."
        )
    if not reason.strip():
        raise UserError("Give a reason with --reason. It goes in the log.")
    with Gradebook.write(out) as book:
        settings, was_up_to_date = book.read_settings(), is_up_to_date(book)
        everyone = whole_class(book, settings)
        decision = Decision(
            number=len(book.decisions()) + 1,
            srn=srn,
            reason=" ".join(as_text(reason).split()),
            made_by=as_text(os.environ.get("USER") or os.environ.get("USERNAME") or "staff"),
            made_at=datetime.now().astimezone().isoformat(" ", "seconds"),
            run=book.assignment.runs,
            comment=as_text(comment).strip(),
            ignored=ignore,
        )
        if not decides and _key(srn) not in everyone.hand_ins and (path := _download(srn, book)):
            decision = _about_download(replace(decision, srn=path), book, everyone)
        elif undo:
            hand_in = _row(srn, everyone)
            decision = replace(decision, srn=hand_in.owner.srn)
            decision = replace(decision, undoes=_last_number(decision.srn, book, hand_in.decisions))
        else:
            decision = _about_files(decision, _row(srn, everyone), file, owners, everyone)
            decision = _about_the_mark(decision, score, adjustment, book, everyone)
        book.save_decision(decision)
        everyone = whole_class(book, settings)
        return decision, update_marks(book, everyone, rewrite_all=not was_up_to_date)


def _about_files(
    decision: Decision, hand_in: HandIn, file: str, owners: Sequence[str], everyone: WholeClass
) -> Decision:
    decision = replace(decision, srn=hand_in.owner.srn)
    if file:
        chosen = _submission(as_text(file), hand_in)
        decision = replace(decision, file=chosen.file.location, digest=chosen.digest)
    given = [srn for owner in owners for srn in as_text(owner).split(",")]
    srns = tuple(dict.fromkeys(_owner(srn.strip(), hand_in, everyone) for srn in given))
    receivers = [everyone.hand_ins[srn.upper()] for srn in srns if srn.upper() in everyone.hand_ins]
    accounts = set() if hand_in.owner.team else {file.account for file in hand_in.files} - {""}
    listed = hand_in.student.platform_numbers if hand_in.student else ()
    return replace(
        decision,
        owners=srns,
        digests=tuple(
            sorted(hand_in.newest_digests.union(*(other.newest_digests for other in receivers)))
        ),
        accounts=tuple(sorted(accounts)),
        roster_ids=() if accounts else listed,
    )


def _about_the_mark(
    decision: Decision,
    score: float | None,
    adjustment: float | None,
    book: Gradebook,
    everyone: WholeClass,
) -> Decision:
    most = everyone.settings.max_score
    if score is not None:
        if not 0 <= score <= most:
            raise UserError(f"--score is {score:g}. A mark must be from 0 to {most:g}.")
        return replace(decision, score=round(score, 2), max_score=most)
    if adjustment is not None:
        if not -most <= adjustment <= most:
            raise UserError(f"--adjust is {adjustment:g}. Make it from -{most:g} to +{most:g}.")
        if any(row.srn == decision.srn and row.status == "missing" for row in book.rows()):
            raise UserError(f"{decision.srn} has no mark to adjust. Set one with --score.")
        return replace(decision, adjustment=round(adjustment, 2))
    return decision


def _download(given: str, book: Gradebook) -> str:
    """The zip or folder of this path, if `grade` was given it."""
    path = Path(given)
    by_own_name = os.path.join(os.path.realpath(path.parent), path.name)  # if it is a link
    spellings = {as_text(os.path.realpath(path)), as_text(by_own_name)}
    return next((file.download for file in book.files() if file.download in spellings), "")


def _about_download(decision: Decision, book: Gradebook, everyone: WholeClass) -> Decision:
    """Ignores the files that last came from it, or undoes that."""
    if not decision.ignored:
        return replace(decision, undoes=_last_number(decision.srn, book, []))
    runs = [file.first_run for file in everyone.files if file.download == decision.srn]
    if not runs:
        raise UserError(f"{decision.srn} is ignored already. --undo brings it back.")
    return replace(decision, run=max(runs))


def _key(srn: str) -> str:
    return row_id(as_text(srn).strip().removesuffix(".py")).upper()


def _row(srn: str, everyone: WholeClass) -> HandIn:
    key, hand_ins = _key(srn), everyone.hand_ins
    if key in hand_ins:
        return hand_ins[key]
    near = difflib.get_close_matches(key, hand_ins, n=2, cutoff=0.8)
    ratios = [difflib.SequenceMatcher(None, other, key).ratio() for other in near]
    if near and ratios.count(ratios[0]) == 1:
        mend = f"Did you mean {hand_ins[near[0]].owner.srn}?"
    elif any(hand_in.student for hand_in in hand_ins.values()):
        mend = "See marks.csv for the ids."
    else:
        mend = "See marks.csv for the ids. For a student with no file, add a --roster."
    raise UserError(f"There is no row {srn}. {mend}")


def _last_number(srn: str, book: Gradebook, on_the_row: list[Decision]) -> int:
    for decision in reversed(in_force(book.decisions())):
        if decision in on_the_row or decision.srn.upper() == srn.upper():
            return decision.number
    raise UserError(f"{srn} has no override to undo.")


def _submission(name: str, hand_in: HandIn) -> Submission:
    own = hand_in.submissions
    found = matching(name, own)
    if len(found) != 1:
        names = [shortest_name(submission, own) for submission in found or own if submission.digest]
        problem = "more than one file" if found else "no file"
        mend = f"Give --file one of: {', '.join(names)}." if names else "Set a mark with --score."
        raise UserError(f"{hand_in.owner.srn} has {problem} called {name}. {mend}")
    return found[0]


def _owner(srn: str, hand_in: HandIn, everyone: WholeClass) -> str:
    if srn in ("", "REAL_ID"):
        raise UserError("Give --srn the id of the student whose work this is.")
    if not hand_in.files:
        raise UserError(f"{hand_in.owner.srn} has no file to give to {srn}.")
    if known := everyone.hand_ins.get(row_id(srn).upper()):
        return known.owner.srn
    if any(other.student for other in everyone.hand_ins.values()):
        raise UserError(f"{srn} is not on the roster. Check the id, or add it and grade again.")
    return row_id(srn.upper() if everyone.names.is_srn(srn) else srn)
