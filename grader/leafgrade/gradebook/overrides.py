"""What staff's set marks, adjustments and comments do to a row."""

from collections.abc import Iterator

from msgspec.structs import replace

from leafgrade.intake.hand_ins import HandIn
from leafgrade.model import Row
from leafgrade.notes import Decision, Note


def with_overrides(row: Row, hand_in: HandIn) -> Row:
    decisions = hand_in.decisions
    if not decisions:
        return row
    marked = next((d for d in reversed(decisions) if d.score is not None), None)
    lacks_owner = hand_in.owner.doubt and hand_in.files
    if marked and not lacks_owner:
        notes = () if row.status == "needs-review" else row.notes  # the question is answered
        row = replace(
            row, score=marked.score, penalty=0, notes=notes, overridden=True, flagged=False
        )
    adjustment = sum(d.adjustment or 0 for d in decisions if not marked or d.number > marked.number)
    if adjustment and row.score is not None and (row.file or row.overridden):
        score = round(min(max(row.score + adjustment, 0), row.max_score), 2)
        row = replace(row, score=score, adjustment=round(score - row.score, 2))
    if row.overridden and (row.score or 0) > row.max_score:
        row = replace(row, status="needs-review", score=None)
    elif row.score or (row.overridden and row.status != "did-not-load"):
        row = replace(row, status="graded")

    standing = [d for d in decisions if d.score is None or d is marked or d.comment]
    row = row.with_notes(*(Note("override", decision=decision) for decision in standing))
    if changes := list(_changes_since(row, hand_in, marked)):
        advice = Note("confirm-or-undo" if adjustment else "repeat-or-undo")  # a repeat would add
        row = replace(row.with_notes(*changes, advice), flagged=True)
    return row


def _changes_since(row: Row, hand_in: HandIn, marked: Decision | None) -> Iterator[Note]:
    last = next((d for d in reversed(hand_in.decisions) if not d.is_only_a_comment), None)
    now = hand_in.newest_digests
    if last and (now.difference(last.digests) or (last.digests and not now)):
        yield Note("changed-since-override")
        if marked and row.raw_score is not None:
            yield Note("file-earns", figures=(row.raw_score,))
    if marked and marked.max_score != row.max_score:
        yield Note("maximum-changed", figures=(marked.max_score,))
