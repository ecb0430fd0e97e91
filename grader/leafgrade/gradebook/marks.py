"""The one rule from a student's submissions, their results and staff's decisions to a mark."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from leafgrade.gradebook.choice import FileChoice
from leafgrade.gradebook.file_option import shortest_name
from leafgrade.gradebook.lateness import Deadline
from leafgrade.gradebook.overrides import with_overrides
from leafgrade.gradebook.told import which_file_counted
from leafgrade.intake.hand_ins import HandIn
from leafgrade.intake.owners import Owner
from leafgrade.intake.submissions import Submission
from leafgrade.model import Result, Rival, Row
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

    def row(self, hand_in: HandIn, choice: FileChoice) -> Row | None:
        """None if nobody is due a row, as when staff have ignored a stray file."""
        row = self.row_for_code(hand_in, choice)
        return row and with_overrides(row, hand_in, self._settings.rubric)

    def row_for_code(self, hand_in: HandIn, choice: FileChoice) -> Row | None:
        """Before staff's own marks."""
        owner = hand_in.owner
        row = Row(owner.srn, "needs-review", None, self._max_score).with_notes(owner.flag)
        marks = [self._mark(submission, choice.deadline) for submission in choice.candidates]
        marks, remark = _weigh_late_attempts(marks, choice, owner)
        if len(marks) > 1:
            rivals = _rivals(marks, hand_in)
            row = replace(row, rivals=rivals)
            row = row.with_notes(owner.doubt, *_rival_notes(marks, rivals, hand_in))
        elif marks:
            row = self._marked(row.with_notes(remark), marks[0], hand_in, choice)
        elif hand_in.student or _has_marks_from_staff(hand_in):
            told = [Note("ignored-by-staff")] if hand_in.ignored else []
            row = replace(row, status="missing", score=0.0, told=tuple(told))
        else:
            return None
        if own := choice.deadline.own:
            row = replace(row, told=(*row.told, Note("own-deadline", text=f"{own:%Y-%m-%d %H:%M}")))
        row = replace(row, flagged=row.flagged or bool(owner.flag))
        return _with_identity(row, hand_in, marks)

    def _mark(self, submission: Submission, deadline: Deadline) -> Mark:
        result = self._results.get(submission.digest)
        if result is None or result.machine_fault:
            return Mark(submission, None, {}, 0, 0, submission.file.kind in ("document", "other"))
        scores = result.topic_scores(self._settings.points)
        raw = round(sum(scores.values()), 2)
        penalty = deadline.penalty(submission.file, raw)
        return Mark(submission, result, scores, raw, penalty, not result.needs_review)

    def _marked(self, row: Row, mark: Mark, hand_in: HandIn, choice: FileChoice) -> Row:
        file, owner = mark.submission.file, hand_in.owner
        row = replace(row, file=file.path, digest=mark.submission.digest)
        row = replace(row, result=mark.result, topic_scores=mark.topic_scores)
        row = row.with_notes(*self._outcome_notes(mark))
        if owner.doubt:
            would_get = Note("would-get", file.path, figures=(mark.score,))
            row = row.with_notes(would_get if mark.is_settled else None, owner.doubt)
            return row.with_notes(*_whose_notes(owner))
        lateness = choice.deadline.notes(file, mark.raw)
        told = which_file_counted(mark.submission, choice, hand_in)
        row = replace(row.with_notes(*lateness), told=(*told, *lateness))
        unowned = [helper for helper in hand_in.unowned_helpers if helper not in hand_in.files]
        dismissed = any(decision.dismisses_a_flag for decision in hand_in.decisions)
        if unowned and mark.raw < self._settings.max_for_code and not dismissed:
            return row.with_notes(Note("helper-with-no-owner", unowned[0].path))
        if not mark.is_settled or choice.deadline.is_in_question(file):
            return row
        doubt, other = self._doubt_from_another_file(mark, hand_in, choice) or (None, None)
        return replace(
            row.with_notes(doubt, Note("dismiss") if doubt or owner.flag else None),
            status="graded" if mark.result and not mark.result.load_failure else "did-not-load",
            score=mark.score,
            raw_score=mark.raw,
            penalty=mark.penalty,
            flagged=bool(doubt),
            rivals=_rivals([mark, other], hand_in) if other else (),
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
                yield Note("mend-a-copy")

    def _doubt_from_another_file(
        self, mark: Mark, hand_in: HandIn, choice: FileChoice
    ) -> tuple[Note, Mark] | None:
        """Asks for a look if a file of the same attempt was refused, or would do better."""
        if any(d.file or d.dismisses_a_flag for d in hand_in.decisions):
            return None
        lost_marks = mark.raw < self._settings.max_for_code
        for submission, reason in choice.set_aside.items():
            if reason.kind not in ("not-named", "notebook-beside-script", "helper"):
                continue
            file, other = submission.file, self._mark(submission, choice.deadline)
            if file.kind == "refused" and (lost_marks or not file.is_notebook):
                return Note("not-read", file.path, text=file.reason), other
            if other.score > mark.score:
                name = shortest_name(submission, hand_in.submissions)
                return Note("better-file", name, figures=(other.score,)), other
            if other.result and (version := other.result.version_needed) and lost_marks:
                return Note("better-on-other-version", file.path, text=version), other
            # A mistyped id would otherwise make another student's file vanish.
            was_given = any(d.owners and file.digest in d.digests for d in hand_in.decisions)
            if (
                was_given
                and reason.kind == "not-named"
                and file.digest != mark.submission.file.digest
            ):
                return Note("given-and-set-aside", file.path), other
        return None


def _has_marks_from_staff(hand_in: HandIn) -> bool:
    """Those for a stray file go when it is ignored."""
    given = any(d.score is not None or d.rubric for d in hand_in.decisions)
    return given and not (hand_in.owner.doubt and hand_in.ignored)


def _weigh_late_attempts(
    marks: list[Mark], choice: FileChoice, owner: Owner
) -> tuple[list[Mark], Note | None]:
    """A later attempt counts only if, after its penalty, it does not lower the mark."""
    if len(marks) < 2 or not all(mark.is_settled for mark in marks):
        return marks, None
    accounts = {mark.submission.file.account for mark in marks}
    by_step = {choice.deadline.step(mark.submission.file): mark for mark in marks}
    if len(by_step) < len(marks) or (len(accounts) > 1 and not (owner.team and all(accounts))):
        return marks, None
    # Of equals the latest, unless staff would first have to say how late it is.
    best = max(by_step, key=lambda step: (by_step[step].score, math.isfinite(step), step))
    for step, mark in by_step.items():
        if step != best:
            reason = Note("later-attempt" if step < best else "late-and-lower")
            choice.set_aside[mark.submission] = reason
    remark = Note(
        "earlier-attempt-counts" if best else "on-time-counts",
        figures=(by_step[max(by_step)].score,),
    )
    return [by_step[best]], remark if best < max(by_step) else None


def _whose_notes(owner: Owner) -> Iterator[Note]:
    if owner.is_team:
        yield Note("name-the-members")
        return
    if owner.suggestions:
        yield Note("may-belong-to", srns=owner.suggestions[:_MOST_LISTED])
    yield Note("say-whose", srns=owner.suggestions if len(owner.suggestions) == 1 else ())


def _rivals(marks: list[Mark], hand_in: HandIn) -> tuple[Rival, ...]:
    return tuple(
        Rival(
            shortest_name(mark.submission, hand_in.submissions),
            mark.submission.file.path,
            mark.submission.digest,
            mark.score if mark.is_settled else None,
            mark.submission.file.account_name,
        )
        for mark in marks[:_MOST_LISTED]
    )


def _rival_notes(marks: list[Mark], rivals: tuple[Rival, ...], hand_in: HandIn) -> Iterator[Note]:
    for mark, rival in zip(marks, rivals):
        file, name = mark.submission.file, rival.name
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
        yield Note("two-accounts", rivals[-1].name)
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
        row = replace(row, section=student.section)
    return replace(row, name=name, platform_ids=tuple(dict.fromkeys(ids)))
