"""The whole class, worked out from the gradebook and the settings. No student code runs."""

from functools import lru_cache

from msgspec.structs import replace

from leafgrade.gradebook.decision import Decision, in_force
from leafgrade.gradebook.store import Gradebook
from leafgrade.intake.entry import Entry
from leafgrade.intake.outline import Outline
from leafgrade.marks import notes
from leafgrade.marks.attempts import Sifter
from leafgrade.marks.hand_ins import HandIn, gather
from leafgrade.marks.rows import Marker
from leafgrade.model import IgnoredFile, Row, SimilarGroup, Standings
from leafgrade.settings import Settings


def hand_ins_of(book: Gradebook, settings: Settings, *proposed: Decision) -> dict[str, HandIn]:
    decisions = [*in_force(book.decisions()).values(), *proposed]
    return gather(counted_entries(book), book.roster(), decisions, settings, book.lab.name)


def counted_entries(book: Gradebook) -> list[Entry]:
    withdrawn = _withdrawals(book)
    return [entry for entry in book.entries() if (entry.source, entry.seen) not in withdrawn]


def _withdrawals(book: Gradebook) -> dict[tuple[str, int], str]:
    """Staff can ignore all that one run took from a source. Its path then stands for the row."""
    return {(d.srn, d.run): d.reason for d in in_force(book.decisions()).values() if d.ignore}


def standings(book: Gradebook, settings: Settings) -> Standings:
    # After an edit to the tolerance, say, no stored result holds until `grade` has run.
    results = book.results() if settings.rules == book.assignment.rules else {}
    sifter = Sifter(Outline(book.lab.skeleton), lru_cache(16)(book.source))
    marker = Marker(settings, results, sifter)
    hand_ins = hand_ins_of(book, settings)
    ignored, withdrawn = [], _withdrawals(book)
    for entry in book.entries():
        if reason := withdrawn.get((entry.source, entry.seen)):
            ignored.append(IgnoredFile(entry.file, f"ignored by staff: {reason}"))
        elif entry.kind == "litter":
            ignored.append(IgnoredFile(entry.file, entry.reason))
    suggested: dict[str, str] = {}
    rows = []
    for _, hand_in in sorted(hand_ins.items()):
        digests = hand_in.digests
        ignored += _drop_ignored(hand_in)
        row, finalists = marker.row(hand_in)
        counted = set(finalists)
        for entry in hand_in.entries:
            if entry not in counted:
                reasons = filter(None, (entry.reason, sifter.reasons.get(entry)))
                ignored.append(IgnoredFile(entry.file, "; ".join(reasons)))
            elif len(finalists) > 1:
                ignored.append(IgnoredFile(entry.file, f"one of several for {hand_in.owner.srn}"))
        if row is None:
            continue
        suggested |= dict.fromkeys(hand_in.owner.suggestions, row.srn)
        rows.append(_decided(row, hand_in, digests))
    rows = [
        notes.added(replace(row, flagged=True), f"The row {suggested[row.srn]} may be theirs.")
        if row.status == "missing" and row.srn in suggested
        else row
        for row in rows
    ]
    ignored.sort(key=lambda file: (file.file, file.reason))
    similar = _still_true(book.similar(), rows)
    return Standings(book.lab, settings.points, rows, ignored, similar, book.assignment.made_up)


def _drop_ignored(hand_in: HandIn) -> list[IgnoredFile]:
    """Takes out the files that staff said are no submission."""
    decision = next((d for d in reversed(hand_in.decisions) if d.ignore), None)
    if decision is None:
        return []
    dropped = [entry for entry in hand_in.entries if entry.seen <= decision.run]
    hand_in.entries = [entry for entry in hand_in.entries if entry.seen > decision.run]
    return [IgnoredFile(entry.file, f"ignored by staff: {decision.reason}") for entry in dropped]


def _decided(row: Row, hand_in: HandIn, digests: tuple[str, ...]) -> Row:
    """The row under what staff decided, flagged if they decided about other files than these."""
    if not hand_in.decisions:
        return row
    marked = next((d for d in reversed(hand_in.decisions) if d.score is not None), None)
    if marked:
        if row.status == "needs-review":
            row = replace(row, note="")  # the question is answered
        status = "did-not-load" if row.status == "did-not-load" and not marked.score else "graded"
        row = replace(row, status=status, score=marked.score, penalty=0, flagged=False)
    standing = [d for d in hand_in.decisions if d.score is None or d is marked]
    row = notes.added(row, *(f"Override: {d.action} ({d.reason})." for d in standing))
    doubts = []
    if hand_in.decisions[-1].digests != digests:
        earned = (
            "" if row.raw_score is None or not marked else f"; the file earns {row.raw_score:g}"
        )
        doubts.append(f"The submission has changed since the override{earned}.")
    if marked and marked.max_score != row.max_score:
        doubts.append(f"The maximum has changed since: it was set out of {marked.max_score:g}.")
        if (row.score or 0) > row.max_score:
            row = replace(row, status="needs-review", score=None)
    if doubts:
        doubts.append(f"Override it again, or take it back: {notes.command(row.srn, '--undo')}")
    return replace(notes.added(row, *doubts), overridden=True, flagged=row.flagged or bool(doubts))


def _still_true(groups: list[SimilarGroup], rows: list[Row]) -> list[SimilarGroup]:
    """Each group without the files that have changed since, if two or more are left."""
    current = {(row.srn, row.digest) for row in rows}
    kept = []
    for group in groups:
        files = tuple(
            f for f in group.files if f.srn == "reference" or (f.srn, f.digest) in current
        )
        if len(files) == len(group.files):
            kept.append(group)
        elif len(files) > 1:
            caution = (
                f"This was found among {len(group.files):,} files, of which {len(files):,} still"
                " count. Run `leafgrade similar` again to bring it up to date."
            )
            kept.append(SimilarGroup(files, (*group.evidence, caution)))
    return kept
