"""One student's row: the file that counts, its mark, and what staff should know."""

from typing import NamedTuple

from msgspec.structs import replace

from leafgrade.intake.entry import Entry
from leafgrade.marks import notes
from leafgrade.marks.attempts import NOT_NAMED, Sifter
from leafgrade.marks.hand_ins import HandIn
from leafgrade.marks.lateness import is_late
from leafgrade.model import Crash, Result, Row
from leafgrade.settings import Settings


class Mark(NamedTuple):
    """What a file would give."""

    entry: Entry
    result: Result | None  # None if the file was not read, or has no result to trust yet
    topic_scores: dict[str, float]
    raw: float
    penalty: float

    @property
    def score(self) -> float:
        return round(self.raw - self.penalty, 2)

    @property
    def is_settled(self) -> bool:
        return self.result is not None and not self.result.needs_review


class Marker:
    def __init__(self, settings: Settings, results: dict[str, Result], sifter: Sifter) -> None:
        self._settings, self._results, self._sifter = settings, results, sifter
        self._max_score = settings.max_score

    def row(self, hand_in: HandIn) -> tuple[Row | None, list[Entry]]:
        """The row before any set mark, if one is due, and the files that it accounts for."""
        owner, student = hand_in.owner, hand_in.student
        row = Row(
            owner.srn, "needs-review", None, self._max_score, owner.flag, flagged=bool(owner.flag)
        )
        marks = [self._mark(entry, owner.srn) for entry in self._finalists(hand_in)]
        marks, remark = self._weigh_late_attempt(marks)
        entries = [mark.entry for mark in marks]
        if marks:
            row = self._marked(notes.added(row, remark), marks, hand_in)
        elif student or any(decision.score is not None for decision in hand_in.decisions):
            row = replace(row, status="missing", score=0.0)
        else:
            return None, []
        # An account that is disputed, or may be made up, must not be tied to this row.
        sure = len({entry.uploader for entry in entries}) == 1 and (owner.firm or not owner.doubt)
        uploads = [entry.upload for entry in entries[:1] if entry.upload and sure]
        ids = [id_ for upload in uploads for id_ in upload.ids]
        ids += student.platform_ids if student else ()
        name = (student.name if student else "") or "".join(upload.name for upload in uploads)
        return replace(row, name=name, platform_ids=tuple(dict.fromkeys(ids))), entries

    def _finalists(self, hand_in: HandIn) -> list[Entry]:
        choice = next((d for d in reversed(hand_in.decisions) if d.file and not d.owner), None)
        chosen = [e for e in hand_in.entries if choice and e.location == choice.file]
        if choice is None or not chosen:
            return self._sifter.finalists(hand_in, lambda entry: is_late(entry, self._settings))
        # The very bytes that staff saw, even if the file has changed since.
        entry = next((e for e in chosen if e.digest == choice.digest), chosen[-1])
        others = [other for other in hand_in.entries if other is not entry and other.digest]
        self._sifter.reasons |= dict.fromkeys(others, "staff chose another file")
        return [entry]

    def _mark(self, entry: Entry, srn: str) -> Mark:
        result, settings = self._results.get(entry.digest), self._settings
        if entry.kind in ("document", "other"):
            name = entry.file.rpartition("/")[2]
            cause = f"No .py file was handed in: {name} is {entry.reason}"
            result = Result(load_failure=Crash("error", cause))
        if result is None or result.machine_fault:
            return Mark(entry, None, {}, 0, 0)
        scores = result.topic_scores(settings.points)
        raw, penalty = round(sum(scores.values()), 2), 0.0
        if is_late(entry, settings) and srn.upper() not in settings.waivers:
            penalty = settings.late_penalty(raw)
        return Mark(entry, result, scores, raw, penalty)

    def _weigh_late_attempt(self, marks: list[Mark]) -> tuple[list[Mark], str]:
        """A late attempt counts only if it does not lower the on-time mark."""
        if len(marks) != 2 or marks[0].entry.uploader != marks[1].entry.uploader:
            return marks, ""
        late = [mark for mark in marks if mark.is_settled and is_late(mark.entry, self._settings)]
        on_time = [mark for mark in marks if mark.is_settled and mark not in late]
        if not (late and on_time):
            return marks, ""
        if late[0].score >= on_time[0].score:
            self._sifter.reasons[on_time[0].entry] = "superseded by a later attempt"
            return late, ""
        self._sifter.reasons[late[0].entry] = "a late attempt that would lower the on-time mark"
        return on_time, f"The on-time attempt counts; a late one would give {late[0].score:g}."

    def _marked(self, row: Row, marks: list[Mark], hand_in: HandIn) -> Row:
        if len(marks) > 1:
            return notes.added(
                row,
                hand_in.owner.doubt,
                notes.dispute(hand_in, {m.entry: m.score if m.is_settled else None for m in marks}),
            )
        (mark,) = marks
        row = replace(row, file=mark.entry.file, digest=mark.entry.digest)
        if mark.result is None:
            fault = self._results.get(mark.entry.digest, Result()).machine_fault
            return notes.added(
                row, hand_in.owner.doubt, notes.no_result(mark.entry, row.srn, fault)
            )
        row = replace(row, result=mark.result, topic_scores=mark.topic_scores)
        if failure := mark.result.load_failure:
            row = notes.added(row, f"{failure.located}.")
        if hand_in.owner.doubt:
            return notes.added(row, notes.whose(hand_in, mark.entry, mark.score))
        if not mark.is_settled:
            lateness = self._lateness(mark, row.srn)
            return notes.added(row, notes.review(mark.result, row.srn, mark.raw), lateness)
        doubt = self._passed_over(mark, hand_in)
        flagged = row.flagged or bool(doubt)
        dismissal = f"If all is well: {notes.command(row.srn, '--srn', row.srn)}" * flagged
        return replace(
            notes.added(row, self._lateness(mark, row.srn), doubt, dismissal),
            flagged=flagged,
            status="did-not-load" if failure else "graded",
            score=mark.score,
            raw_score=mark.raw,
            penalty=mark.penalty,
        )

    def _lateness(self, mark: Mark, srn: str) -> str:
        late = is_late(mark.entry, self._settings)
        if not self._settings.late_penalty_percent:
            return "Late." if late else ""
        if srn.upper() in self._settings.waivers:
            return "Late; the penalty is waived." if late else ""
        if late is None:
            return notes.LATENESS_UNKNOWN
        return f"Late: {mark.raw:g} less a penalty of {mark.penalty:g}." if late else ""

    def _passed_over(self, mark: Mark, hand_in: HandIn) -> str:
        """Asks for a look if a file of the same attempt was refused, or would do better."""
        if any(d.file or d.owner == d.srn for d in hand_in.decisions):
            return ""
        for entry in hand_in.entries:
            if entry is mark.entry or self._sifter.reasons.get(entry) != NOT_NAMED:
                continue
            if entry.kind == "refused":
                return f"{entry.file} was not read: {entry.reason}."
            other = self._mark(entry, hand_in.owner.srn)
            if other.score > mark.score:
                return notes.better_file(hand_in, entry, other.score)
            if other.result and other.result.version_needed and mark.raw < self._max_score:
                return f"{entry.file} might do better. {other.result.version_needed}"
        return ""
