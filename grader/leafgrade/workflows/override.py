"""`leafgrade override`: records a person's decision about one row. No student code runs."""

import difflib
import os
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from leafgrade.errors import UserError
from leafgrade.gradebook.decision import Decision, in_force
from leafgrade.gradebook.store import Gradebook
from leafgrade.intake.entry import Entry
from leafgrade.intake.members import as_text
from leafgrade.marks import notes
from leafgrade.marks.hand_ins import HandIn
from leafgrade.marks.names import row_id
from leafgrade.marks.standings import counted_entries, hand_ins_of
from leafgrade.reports.text import safe
from leafgrade.workflows.publish import publish


def override(
    out: Path,
    srn: str,
    reason: str,
    score: float | None = None,
    file: str | None = None,
    owner: str | None = None,
    ignore: bool = False,
    undo: bool = False,
) -> None:
    decides = score is not None or bool(file or owner)
    if decides + ignore + undo != 1:
        raise UserError(
            "Say what to do: --score MARK, --file NAME or --srn REAL_ID (which can be combined), "
            "or else --ignore or --undo alone."
        )
    reason = " ".join(as_text(reason).split())
    if not reason:
        raise UserError("Give a reason with --reason. It goes in the log.")
    with Gradebook.open(out) as book:
        chosen = book.read_settings()
        hand_ins = hand_ins_of(book, chosen)
        now = datetime.now().astimezone().isoformat(" ", "seconds")
        user = as_text(os.environ.get("USER") or os.environ.get("USERNAME") or "staff")
        decision = Decision(srn, reason, user, now, book.assignment.runs, ignore=ignore)
        if not decides and _key(srn) not in hand_ins and (source := _source(srn, book)):
            _withdraw(replace(decision, srn=source), book)
            return
        hand_in = _row(srn, hand_ins)
        decision = replace(decision, srn=hand_in.owner.srn)
        if undo:
            decision = replace(decision, undoes=_last_decision(decision.srn, book))
        if file:
            entry = _file(as_text(file), hand_in)
            decision = replace(decision, file=entry.location, digest=entry.digest)
        if owner:
            decision = replace(decision, owner=_owner(owner, hand_in, hand_ins))
        if score is not None:
            most = chosen.max_score
            if not 0 <= score <= most:
                raise UserError(f"--score is {score:g}. A mark must be from 0 to {most:g}.")
            decision = replace(decision, score=round(score, 2), max_score=most)
        target = (decision.owner or decision.srn).upper()
        after = hand_ins_of(book, chosen, decision)[target] if not undo else hand_in
        book.save_decision(replace(decision, digests=after.digests))
        print(safe(f"Logged for {decision.srn}: {decision.action}."))
        for row in publish(book).rows:
            if row.srn.upper() in (target, decision.srn.upper()) and row.score is None:
                print(safe(f"\n{row.srn} still needs a decision. {row.note}"))


def _source(given: str, book: Gradebook) -> str:
    """The zip or folder of this path, if `grade` was given it."""
    path = Path(given)
    spellings = {as_text(str(p)) for p in (path.resolve(), path.parent.resolve() / path.name)}
    return next((entry.source for entry in book.entries() if entry.source in spellings), "")


def _withdraw(decision: Decision, book: Gradebook) -> None:
    """Ignores the files that last came from a source, or undoes that."""
    runs = [entry.seen for entry in counted_entries(book) if entry.source == decision.srn]
    if not decision.ignore:
        decision = replace(decision, undoes=_last_decision(decision.srn, book))
    elif runs:
        decision = replace(decision, run=max(runs))
    else:
        raise UserError(f"{decision.srn} is ignored already. --undo brings it back.")
    book.save_decision(decision)
    print(safe(f"Logged for {decision.srn}: {decision.action}."))
    publish(book)


def _key(srn: str) -> str:
    return row_id(as_text(srn).strip().removesuffix(".py")).upper()


def _row(srn: str, hand_ins: dict[str, HandIn]) -> HandIn:
    key = _key(srn)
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


def _last_decision(srn: str, book: Gradebook) -> int:
    for place, decision in reversed(in_force(book.decisions()).items()):
        if srn.upper() in (decision.srn.upper(), decision.owner.upper()):
            return place
    raise UserError(f"{srn} has no override to undo.")


def _file(name: str, hand_in: HandIn) -> Entry:
    found = notes.matching(name, hand_in.entries)
    if len(found) != 1:
        files = [notes.handle(e, hand_in.entries) for e in found or hand_in.entries if e.digest]
        problem = "more than one file" if found else "no file"
        mend = f"Give --file one of: {', '.join(files)}." if files else "Set a mark with --score."
        raise UserError(f"{hand_in.owner.srn} has {problem} called {name}. {mend}")
    return found[0]


def _owner(given: str, hand_in: HandIn, hand_ins: dict[str, HandIn]) -> str:
    srn = as_text(given).strip()
    if srn == "REAL_ID" or not srn:
        raise UserError("Give --srn the id of the student whose work this is.")
    if not hand_in.entries:
        raise UserError(f"{hand_in.owner.srn} has no file to give to {srn}.")
    if known := hand_ins.get(row_id(srn).upper()):
        return known.owner.srn
    if any(other.student for other in hand_ins.values()):
        raise UserError(f"{srn} is not on the roster. Check the id, or add it and grade again.")
    return row_id(srn.upper() if hand_in.names.is_srn(srn) else srn)
