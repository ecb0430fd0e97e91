"""The whole class, worked out from the gradebook and the settings. No student code runs."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from leafgrade.gradebook import decisions
from leafgrade.gradebook.absentees import Absentees
from leafgrade.gradebook.choice import FileChoice
from leafgrade.gradebook.marks import Marker
from leafgrade.intake.file import File
from leafgrade.intake.hand_ins import HandIn, gather
from leafgrade.intake.names import Names
from leafgrade.intake.outline import Outline
from leafgrade.intake.submissions import ContentOf, Imports, Submission, submissions_of
from leafgrade.model import IgnoredFile, LabInfo, Result, Row, Student
from leafgrade.notes import Decision, Note
from leafgrade.runtime.student_code import StudentCode
from leafgrade.settings import Settings


class WholeClass:
    """Who handed in what, after staff's decisions. It may be a class of one."""

    def __init__(
        self,
        lab: LabInfo,
        settings: Settings,
        content_of: ContentOf,
        files: list[File],
        roster: list[Student],
        log: list[Decision],
    ) -> None:
        self.settings, self.content_of = settings, content_of
        self._outline = Outline(lab.skeleton)
        self._blanks: dict[str, bool] = {}
        self.names = Names(settings.srn_pattern, [student.srn for student in roster], lab.name)
        self._imports = Imports(content_of, self._outline)
        self.all_files, self._roster = files, roster
        self._withdrawn: dict[File, Decision] | None = None
        self.hand_ins: dict[str, HandIn] = {}
        self.log = list(log)
        self._apply_log()

    def follow(self, added: list[Decision]) -> None:
        """Takes in the decisions that have been added to the log."""
        if added:
            self.log += added
            self._apply_log()

    def _apply_log(self) -> None:
        """All of it afresh. A hand-in that comes out the same stays the same object."""
        in_force = decisions.in_force(self.log)
        self.in_force = {decision.number: decision for decision in in_force}
        withdrawn = decisions.withdrawn(self.all_files, in_force)
        if withdrawn != self._withdrawn:
            self._withdrawn = withdrawn
            self.files = [file for file in self.all_files if file not in withdrawn]
            self._gathered = gather(self.files, self._roster, self.names, self._imports)
        hand_ins = {key: hand_in.as_gathered() for key, hand_in in self._gathered.items()}
        decisions.apply(in_force, hand_ins, self._imports)
        decisions.attach_undone(self.log, hand_ins)
        for key, hand_in in hand_ins.items():
            if hand_in == self.hand_ins.get(key):
                hand_ins[key] = self.hand_ins[key]
            else:
                hand_in.submissions = submissions_of(hand_in.files, hand_in.ignored, self._imports)
        self.hand_ins = hand_ins

    def files_of_nobody(self) -> Iterator[IgnoredFile]:
        yield from (_ignored_by_staff(*item) for item in (self._withdrawn or {}).items())
        yield from (IgnoredFile(f.path, (_not_code(f),)) for f in self.files if f.kind == "system")

    def submissions(self) -> dict[str, Submission]:
        """All that hold code, by digest."""
        own = (s for hand_in in self.hand_ins.values() for s in hand_in.submissions)
        return {submission.digest: submission for submission in own if submission.digest}

    def code_of(self, submission: Submission) -> StudentCode:
        files = {name: self.content_of(digest) for name, digest in submission.contents.items()}
        return StudentCode.of(files.pop(""), files)

    def choice(self, hand_in: HandIn, results: dict[str, Result]) -> FileChoice:
        def is_blank(submission: Submission) -> bool:
            # Reading is slow, and the audit has shown that a blank skeleton passes nothing.
            earned = "passed" in results.get(submission.digest, Result()).verdicts.values()
            if submission.digest and not earned and submission.digest not in self._blanks:
                code = self.code_of(submission)
                self._blanks[submission.digest] = self._outline.is_blank(code.text)
            return self._blanks.get(submission.digest, False)

        return FileChoice(hand_in, self.settings, self.names, is_blank)


class Rows:
    """The class's rows. Asked again, it marks only the hand-ins that have changed."""

    def __init__(
        self, everyone: WholeClass, results: dict[str, Result], left_out: Sequence[str]
    ) -> None:
        self._everyone, self._results, self._left_out = everyone, results, left_out
        self._marker = Marker(everyone.settings, results, everyone.code_of)
        self._marked: dict[str, tuple[HandIn, Row | None, list[IgnoredFile]]] = {}

    def now(self) -> tuple[list[Row], list[IgnoredFile]]:
        hand_ins, marked = self._everyone.hand_ins, []
        ignored = list(self._everyone.files_of_nobody())
        for key in sorted(hand_ins):
            hand_in = hand_ins[key]
            if key not in self._marked or self._marked[key][0] is not hand_in:
                choice = self._everyone.choice(hand_in, self._results)
                row = self._marker.row(hand_in, choice)
                self._marked[key] = hand_in, row, list(_files_not_counted(hand_in, choice))
            _, row, not_counted = self._marked[key]
            ignored += not_counted
            if row:
                marked.append((row, hand_in))
        absentees = Absentees(marked, self._left_out)
        decided = {f.digest: d for h in hand_ins.values() for f, d in h.ignored.items()}
        rows = [_flagged_if_ignored_before(absentees.checked(r, h), h, decided) for r, h in marked]
        return rows, sorted(dict.fromkeys(ignored), key=lambda file: file.file)


def _files_not_counted(hand_in: HandIn, choice: FileChoice) -> Iterator[IgnoredFile]:
    yield from (_ignored_by_staff(*item) for item in hand_in.ignored.items())
    left = [submission for submission in choice.candidates if submission not in choice.set_aside]
    counted = {file.id for s in left[:1] for file in (s.file, *dict(s.helpers).values())}
    for submission in hand_in.submissions:
        file, reason = submission.file, choice.set_aside.get(submission)
        if len(left) > 1 and submission in left:
            reason = Note("one-of-several", srns=(hand_in.owner.srn,))
        elif file.id in counted:
            continue
        reasons = _not_code(file) if file.reason else None, reason
        yield IgnoredFile(file.path, tuple(filter(None, reasons)))


def _not_code(file: File) -> Note:
    return Note("not-code", text=file.reason)


def _ignored_by_staff(file: File, decision: Decision) -> IgnoredFile:
    return IgnoredFile(file.path, (Note("ignored-by-staff", text=decision.reason),))


def _flagged_if_ignored_before(row: Row, hand_in: HandIn, ignored: dict[str, Decision]) -> Row:
    """The same bytes under another id may be a renamed file, or another student's copy."""
    file = hand_in.solution_of(row.digest, row.file) if ignored else None
    if not file:
        return row
    decision = ignored.get(file.digest)
    if not decision or not row.raw_score or any(d.is_about_the_files for d in hand_in.decisions):
        return row
    if any(f.digest == file.digest and f.first_run <= decision.run for f in hand_in.files):
        return row
    notes = Note("same-as-ignored", srns=(decision.srn,)), Note("dismiss")
    return replace(row.with_notes(*notes), flagged=True)
