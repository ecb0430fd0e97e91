"""What staff's hand marks, set marks, adjustments and comments do to a row."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from leafgrade.intake.hand_ins import HandIn
from leafgrade.model import Comment, Row
from leafgrade.notes import Decision, Note


def with_overrides(row: Row, hand_in: HandIn, rubric: dict[str, float]) -> Row:
    decisions = hand_in.decisions
    if not (decisions or rubric):
        return row
    row = replace(row, rubric_scores=_hand_marks(decisions, rubric), comments=_comments(decisions))
    marked = next((d for d in reversed(decisions) if d.score is not None), None)
    lacks_owner = hand_in.owner.doubt and hand_in.files
    if marked and not lacks_owner:
        row = _with_set_mark(row, marked)
    elif row.score is not None:
        row = replace(row, score=round(row.score + sum(row.rubric_scores.values()), 2))
    adjustment = sum(d.adjustment or 0 for d in decisions if not marked or d.number > marked.number)
    row = _with_status(_adjusted(row, adjustment), rubric)
    if marked and row.score is not None:
        by_then = _hand_marks(_in_force_at(marked, hand_in), rubric)
        # Only staff know whether hand marks that came after a set mark should add to it.
        if since := round(sum(row.rubric_scores.values()) - sum(by_then.values()), 2):
            note = Note("rubric-since-set-mark", figures=(row.score, since, row.score + since))
            row = replace(row.with_notes(note), status="needs-review", score=None)

    standing = [d for d in decisions if d.is_about_the_files or d.due]
    standing = [d for d in standing if d.score is None or d is marked]
    row = row.with_notes(*(Note("override", decision=decision) for decision in standing))
    changes = list(_changes_since(row, hand_in, marked))
    if changes:
        # To repeat an adjustment would add it again.
        can_repeat = standing and not (adjustment or rubric or row.comments)
        advice = Note("repeat-or-undo" if can_repeat else "confirm-or-undo")
        row = replace(row.with_notes(*changes, None if row.is_undecided else advice), flagged=True)
    return row


def _in_force_at(moment: Decision, hand_in: HandIn) -> list[Decision]:
    """Those that stood when it was made, though some may have been undone since."""
    undone_later = (d for undo, d in hand_in.undone.items() if d.number < moment.number < undo)
    standing = hand_in.decisions[: hand_in.decisions.index(moment) + 1]
    return sorted([*standing, *undone_later], key=lambda decision: decision.number)


def _hand_marks(decisions: Iterable[Decision], rubric: dict[str, float]) -> dict[str, float]:
    given = {item: mark for decision in decisions for item, mark in decision.rubric}
    return {item: mark for item in rubric if (mark := given.get(item)) is not None}


def _comments(decisions: Iterable[Decision]) -> tuple[Comment, ...]:
    comments: dict[int, Comment] = {}
    for d in decisions:
        if d.rewords is None and d.comment:
            comments[d.number] = Comment(d.number, d.comment, d.line, d.digest if d.line else "")
        elif d.rewords is not None and d.rewords in comments:
            comments[d.rewords] = replace(comments[d.rewords], text=d.comment)
    return tuple(comment for comment in comments.values() if comment.text)


def _with_set_mark(row: Row, marked: Decision) -> Row:
    notes = () if row.status == "needs-review" else row.notes  # the question is answered
    told = (*row.told, Note("mark-set", figures=(marked.score or 0,)))
    row = replace(row, notes=notes, told=told, rivals=(), flagged=False)
    return replace(row, score=marked.score, penalty=0, overridden=True)


def _adjusted(row: Row, adjustment: float) -> Row:
    if not adjustment or row.score is None or (row.lacks_a_file and not row.rubric_scores):
        return row
    score = round(min(max(row.score + adjustment, 0), row.max_score), 2)
    return replace(row, score=score, adjustment=round(score - row.score, 2))


def _with_status(row: Row, rubric: dict[str, float]) -> Row:
    if row.score is None or (row.lacks_a_file and not row.rubric_scores):
        return row
    too_high = tuple(item for item, mark in row.rubric_scores.items() if mark > rubric[item])
    if too_high or row.score > row.max_score:
        note = Note("above-rubric", srns=too_high) if too_high else None
        return replace(row.with_notes(note), status="needs-review", score=None)
    if unmarked := tuple(item for item in rubric if item not in row.rubric_scores):
        row = row.with_notes(Note("unmarked", srns=unmarked, figures=(row.score,)))
        return replace(row, status="needs-review", score=None, subtotal=row.score)
    if row.score or (row.overridden and row.status != "did-not-load"):
        return replace(row, status="graded")
    return row


def _changes_since(row: Row, hand_in: HandIn, marked: Decision | None) -> Iterator[Note]:
    """Each doubt lasts until staff confirm the row, or decide afresh."""
    decisions, now = hand_in.decisions, hand_in.newest_digests
    settled = max((at for at, d in enumerate(decisions) if d.settles_the_files), default=0)
    recent = decisions[settled:]

    def saw_other_files(decision: Decision) -> bool:
        return bool(now.difference(decision.digests) or (decision.digests and not now))

    on_marks = [d for d in recent if d.settles_the_files or d.adjustment is not None]
    on_lateness = [d for d in recent if d.days_late is not None]
    if any(map(saw_other_files, on_marks + on_lateness[-1:])):
        yield Note("changed-since-override")
        if marked and row.raw_score is not None:
            yield Note("file-earns", figures=(row.raw_score,))
    by_item = {item: d for d in recent for item, _ in d.rubric if item in row.rubric_scores}
    if any(d.digests and saw_other_files(d) for d in by_item.values()):
        yield Note("changed-since-rubric")
    if marked and (recent[0].max_score or marked.max_score) != row.max_score:
        yield Note("maximum-changed", figures=(marked.max_score,))
    # Choosing another file is what strands a comment, so only a confirmation answers this.
    confirmed = [d for d in decisions if d.dismisses_a_flag and not saw_other_files(d)]
    for comment in row.comments:
        is_stranded = comment.line and not row.is_on_its_file(comment)
        if is_stranded and not any(d.number > comment.number for d in confirmed):
            yield Note("comment-on-replaced-file")
            break
