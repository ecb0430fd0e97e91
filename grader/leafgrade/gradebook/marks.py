"""The one rule from a student's submissions, their results and staff's decisions to a mark."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from leafgrade.gradebook.choice import Choice, is_late
from leafgrade.gradebook.file_option import shortest_name
from leafgrade.gradebook.overrides import with_overrides
from leafgrade.intake.hand_ins import HandIn
from leafgrade.intake.owners import Owner
from leafgrade.intake.submissions import Submission
from leafgrade.model import Result, Row
from leafgrade.notes import Note
from leafgrade.platforms.upload import Upload
from leafgrade.runtime.student_code import StudentCode
from leafgrade.settings import Settings

_MOST_LISTED = 6


class Mark(NamedTuple):
    """What a submission would give."""

    submission: Submission
    result: Result | None  # None if there is no code, or no result to trust yet
    topic_scores: dict[str, float]
    raw: float
    penalty: float
    is_settled: bool

    @property
    def score(self) -> float:
        return round(self.raw - self.penalty, 2)


class Marker:
    def __init__(
        self,
        settings: Settings,
        results: dict[str, Result],
        code_of: Callable[[Submission], StudentCode],
    ) -> None:
        self._settings, self._results, self._code_of = settings, results, code_of
        self._max_score = settings.max_score

    def row(self, hand_in: HandIn, choice: Choice) -> Row | None:
        """None if nobody is due a row, as when staff have ignored a stray file."""
        owner = hand_in.owner
        row = Row(owner.srn, "needs-review", None, self._max_score).with_notes(owner.flag)
        marks = [self._mark(submission, owner.srn) for submission in choice.candidates]
        marks, remark = self._weigh_late_attempt(marks, choice, owner)
        if len(marks) > 1:
            row = row.with_notes(owner.doubt, *_rival_notes(marks, hand_in))
        elif marks:
            row = self._marked(row.with_notes(remark), marks[0], hand_in, choice)
        elif hand_in.student or any(d.score is not None for d in hand_in.decisions):
            row = replace(row, status="missing", score=0.0)
        else:
            return None
        row = replace(row, flagged=row.flagged or bool(owner.flag))
        return with_overrides(_with_identity(row, hand_in, marks), hand_in)

    def _mark(self, submission: Submission, srn: str) -> Mark:
        result, settings = self._results.get(submission.digest), self._settings
        if result is None or result.machine_fault:
            return Mark(submission, None, {}, 0, 0, submission.file.kind in ("document", "other"))
        scores = result.topic_scores(settings.points)
        raw, penalty = round(sum(scores.values()), 2), 0.0
        if is_late(submission, settings) and srn.upper() not in settings.waivers:
            penalty = settings.late_penalty(raw)
        return Mark(submission, result, scores, raw, penalty, not result.needs_review)

    def _weigh_late_attempt(
        self, marks: list[Mark], choice: Choice, owner: Owner
    ) -> tuple[list[Mark], Note | None]:
        """A late attempt counts only if it does not lower the on-time mark."""
        accounts = {mark.submission.file.account for mark in marks}
        if len(marks) != 2 or (len(accounts) > 1 and not (owner.team and all(accounts))):
            return marks, None
        late = [m for m in marks if m.is_settled and is_late(m.submission, self._settings)]
        on_time = [mark for mark in marks if mark.is_settled and mark not in late]
        if not (late and on_time):
            return marks, None
        if late[0].score >= on_time[0].score:
            choice.set_aside[on_time[0].submission] = Note("later-attempt")
            return late, None
        choice.set_aside[late[0].submission] = Note("late-and-lower")
        return on_time, Note("on-time-counts", figures=(late[0].score,))

    def _marked(self, row: Row, mark: Mark, hand_in: HandIn, choice: Choice) -> Row:
        file, owner = mark.submission.file, hand_in.owner
        row = replace(row, file=file.path, digest=mark.submission.digest)
        row = replace(row, result=mark.result, topic_scores=mark.topic_scores)
        row = row.with_notes(*self._outcome_notes(mark))
        if owner.doubt:
            would_get = Note("would-get", file.path, figures=(mark.score,))
            row = row.with_notes(would_get if mark.is_settled else None, owner.doubt)
            return row.with_notes(*_whose_notes(owner))
        row = row.with_notes(self._lateness(mark, row.srn))
        unowned = [helper for helper in hand_in.unowned_helpers if helper not in hand_in.files]
        dismissed = any(decision.dismisses_a_flag for decision in hand_in.decisions)
        if unowned and mark.raw < self._max_score and not dismissed:
            return row.with_notes(Note("helper-with-no-owner", unowned[0].path))
        if not mark.is_settled:
            return row
        doubt = self._other_file_note(mark, hand_in, choice)
        return replace(
            row.with_notes(doubt, Note("dismiss") if doubt or owner.flag else None),
            status="graded" if mark.result and not mark.result.load_failure else "did-not-load",
            score=mark.score,
            raw_score=mark.raw,
            penalty=mark.penalty,
            flagged=bool(doubt),
        )

    def _outcome_notes(self, mark: Mark) -> Iterator[Note]:
        file, result = mark.submission.file, mark.result
        if file.kind == "refused":
            yield from (Note("not-read", file.path, text=file.reason), Note("set-a-mark"))
        elif file.kind != "code":
            yield Note("no-code", file.path.rpartition("/")[2], text=file.reason)
        elif not result:
            fault = self._results.get(mark.submission.digest, Result()).machine_fault
            yield Note("machine-fault", text=fault.rstrip(".")) if fault else Note("not-graded-yet")
        elif result.other_lab:
            yield Note("other-lab", text=result.other_lab)
        else:
            if failure := result.load_failure:
                place = self._code_of(mark.submission).place(failure.line) if failure.line else ""
                yield Note("did-not-load", place, text=failure.message.rstrip("."))
            if result.version_needed:
                yield Note("other-version", figures=(mark.raw,), text=result.version_needed)

    def _lateness(self, mark: Mark, srn: str) -> Note | None:
        late = is_late(mark.submission, self._settings)
        if not self._settings.late_penalty_percent:
            return Note("late") if late else None
        if srn.upper() in self._settings.waivers:
            return Note("late-waived") if late else None
        if late is None:
            return Note("lateness-unknown")
        return Note("late-penalty", figures=(mark.raw, mark.penalty)) if late else None

    def _other_file_note(self, mark: Mark, hand_in: HandIn, choice: Choice) -> Note | None:
        """Asks for a look if a file of the same attempt was refused, or would do better."""
        if any(d.file or d.dismisses_a_flag for d in hand_in.decisions):
            return None
        for submission, reason in choice.set_aside.items():
            if reason.kind not in ("not-named", "notebook-beside-script", "helper"):
                continue
            file, other = submission.file, self._mark(submission, hand_in.owner.srn)
            if file.kind == "refused" and (mark.raw < self._max_score or not file.is_notebook):
                return Note("not-read", file.path, text=file.reason)
            if other.score > mark.score:
                name = shortest_name(submission, hand_in.submissions)
                return Note("better-file", name, figures=(other.score,))
            if other.result and other.result.version_needed and mark.raw < self._max_score:
                return Note("better-on-other-version", file.path, text=other.result.version_needed)
        return None


def _whose_notes(owner: Owner) -> Iterator[Note]:
    if owner.is_team:
        yield Note("name-the-members")
        return
    if owner.suggestions:
        yield Note("may-belong-to", srns=owner.suggestions[:_MOST_LISTED])
    yield Note("say-whose", srns=owner.suggestions if len(owner.suggestions) == 1 else ())


def _rival_notes(marks: list[Mark], hand_in: HandIn) -> Iterator[Note]:
    for mark in marks[:_MOST_LISTED]:
        file, name = mark.submission.file, shortest_name(mark.submission, hand_in.submissions)
        if file.kind == "refused":
            yield Note("not-read", name, text=file.reason)
        else:
            yield Note("would-get" if mark.is_settled else "has-no-mark", name, (), (mark.score,))
    if len(marks) > _MOST_LISTED:
        yield Note("more-files", figures=(len(marks) - _MOST_LISTED,))
    accounts = {mark.submission.file.account for mark in marks} - {""}
    if hand_in.owner.doubt:
        yield from _whose_notes(hand_in.owner)
    elif len(accounts) > 1 and not hand_in.owner.team:
        yield Note("two-accounts")
    else:
        best = max(marks, key=lambda m: (m.submission.file.kind == "code", m.is_settled, m.score))
        yield Note("choose-a-file", shortest_name(best.submission, hand_in.submissions))


def _with_identity(row: Row, hand_in: HandIn, marks: list[Mark]) -> Row:
    """An account that is disputed, a team's, or perhaps made up, is not tied to the row."""
    owner, student = hand_in.owner, hand_in.student
    files = [mark.submission.file for mark in marks]
    is_own = len({f.account for f in files}) == 1 and (owner.has_real_id or not owner.doubt)
    upload = files[0] if is_own and not owner.is_team else Upload()
    name, ids = upload.account_name, upload.platform_ids
    if student:
        name, ids = student.name or name, ids + student.platform_ids
    return replace(row, name=name, platform_ids=tuple(dict.fromkeys(ids)))
