"""Which of a student's submissions can count, and why the others do not."""

from collections import defaultdict
from collections.abc import Callable

from leafgrade.gradebook.lateness import Deadline
from leafgrade.intake.file import File
from leafgrade.intake.hand_ins import HandIn
from leafgrade.intake.names import Names, stem, without_canvas_number
from leafgrade.intake.submissions import Submission
from leafgrade.notes import Note, SetAside
from leafgrade.settings import Settings

Test = Callable[[Submission], object]


class FileChoice:
    """`candidates` has one submission if all is clear, or one for each step of lateness.

    More is for a person to settle. `set_aside` has a reason for each of the others.
    """

    def __init__(self, hand_in: HandIn, settings: Settings, names: Names, is_blank: Test) -> None:
        self._hand_in, self.deadline = hand_in, Deadline(hand_in, settings)
        self._names, self._is_blank = names, is_blank
        self.set_aside: dict[Submission, Note] = {}
        self.candidates = self._chosen_by_staff() or self._chosen_by_rules()

    def _chosen_by_staff(self) -> list[Submission]:
        """The very bytes that they saw, even if the file has changed since."""
        own = self._hand_in.submissions
        choices = [d for d in self._hand_in.decisions if d.file and not d.owners]
        if not choices:
            return []
        there = [s for s in own if s.file.location == choices[-1].file]
        same = [s for s in there + own if choices[-1].digest in {s.digest, s.file.digest} - {""}]
        chosen = same[:1] or there[-1:]
        return chosen and self._keep(own, lambda s: s in chosen, "staff-chose-another")

    def _chosen_by_rules(self) -> list[Submission]:
        owner = self._hand_in.owner
        own = [s for s in self._hand_in.submissions if owner.has_real_id or s.file.is_work]
        if owner.doubt and not owner.has_real_id:
            self.set_aside |= {s: Note("blank") for s in own if self._is_blank(s)}
            own = [s for s in own if s not in self.set_aside]
        if len(own) < 2:
            return own
        # Any member can hand in a team's next attempt, which then comes in a later download.
        runs = {(s.file.account, s.file.first_run) for s in own if s.file.account}
        as_one = owner.team and len({run for _, run in runs}) == len(runs)
        by_account = defaultdict(list)
        for submission in own:
            file = submission.file
            by_account[file.platform if as_one else file.account].append(submission)
        best = [s for group in by_account.values() for s in self._best_of_one_account(group)]
        # Between two accounts on a platform nothing is decided, or one could push the other out.
        if len(by_account.keys() - {""}) > len({s.file.platform for s in own} - {""}):
            return self._distinct(best) if owner.team else best
        return self._distinct(self._readable(_most_like_code(best)))

    def _best_of_one_account(self, own: list[Submission]) -> list[Submission]:
        own = _most_like_code(own)
        if not own[0].file.account:
            own = self._latest(own)
        users = [s for s in own if s.helpers and (self._is_named(s) or not self._fault(s))]
        helpers = {f.id for s in users for _, f in s.helpers if f.id != s.file.id}
        own = self._keep(own, lambda s: s.file.id not in helpers, "helper")
        own = self._keep(own, lambda s: self._is_named(s) or not self._fault(s))
        best = []
        for step in sorted({self.deadline.step(s.file) for s in own}):
            attempt = self._latest([s for s in own if self.deadline.step(s.file) == step])
            attempt = self._keep(attempt, lambda s: not self._fault(s))
            attempt = self._keep(attempt, _is_no_unread_notebook, "notebook-beside-script")
            attempt = self._keep(attempt, self._is_named, "not-named")
            # SampleTest.py also takes the .py file, where there are both.
            best += self._keep(attempt, lambda s: not s.file.is_notebook, "notebook-beside-script")
        return best

    def _keep(
        self, own: list[Submission], test: Test, reason: SetAside | None = None
    ) -> list[Submission]:
        """Those that pass the test, if any does."""
        kept = list(filter(test, own)) if len(own) > 1 else own
        for submission in set(own).difference(kept or own):
            self.set_aside[submission] = Note(reason or self._fault(submission) or "unrelated")
        return kept or own

    def _is_named(self, submission: Submission) -> bool:
        name = submission.file.name
        ids = self._names.srn_in(name), self._names.free_id(name), stem(name)
        return self._hand_in.owner.srn.upper() in map(str.upper, ids)

    def _fault(self, submission: Submission) -> SetAside | None:
        """Why it is no attempt at the lab. A file named with the id may import the solution."""
        through_helpers = any(helper.is_solution for _, helper in submission.helpers)
        if submission.file.unrelated and not (through_helpers and self._is_named(submission)):
            return "unrelated"
        return "blank" if self._is_blank(submission) else None

    def _latest(self, own: list[Submission]) -> list[Submission]:
        if not any(submission.file.account or submission.file.gone_run for submission in own):
            return own
        reasons = {
            s: next(filter(None, (_outdates(o.file, s.file) for o in own)), None) for s in own
        }
        if all(reasons.values()):  # the signs contradict each other
            return own
        self.set_aside |= {s: Note(reason) for s, reason in reasons.items() if reason}
        return [submission for submission in own if not reasons[submission]]

    def _readable(self, own: list[Submission]) -> list[Submission]:
        """Without each refused file for which staff have since brought a readable one."""
        copies = [s.file for s in own if s.file.is_solution and not s.file.account]

        def has_no_copy(submission: Submission) -> bool:
            file = submission.file
            return file.kind != "refused" or not any(
                copy.first_run > file.first_run
                or (copy.first_run == file.first_run and copy.download != file.download)
                for copy in copies
            )

        return self._keep(own, has_no_copy, "readable-copy-given")

    def _distinct(self, own: list[Submission]) -> list[Submission]:
        """Of identical ones, the best for the student and the plainest to find."""

        def rank(submission: Submission) -> tuple[float, bool, int, int]:
            file = submission.file
            return self.deadline.step(file), not file.account, file.gone_run, len(file.path)

        first: dict[object, Submission] = {}
        for submission in sorted(own, key=rank):
            file = submission.file
            kept = first.setdefault(submission.digest or (file.account, file.names), submission)
            if kept is not submission:
                self.set_aside[submission] = Note("identical", kept.file.path)
        return list(first.values())


def _is_no_unread_notebook(submission: Submission) -> bool:
    return submission.file.kind == "code" or not submission.file.is_notebook


def _most_like_code(own: list[Submission]) -> list[Submission]:
    """The code; or, if there is none, one file to say what was handed in instead."""
    code = [s for s in own if s.file.kind in ("code", "refused")]
    return code or [max(own, key=lambda s: (s.file.kind == "document", not s.file.gone_run))]


def _outdates(new: File, old: File) -> SetAside | None:
    """Why `new` takes the place of `old`, if it does. They have the same account, or none."""
    if new.time and old.time and new.time != old.time:
        return "later-attempt" if new.time > old.time else None
    if new.serial != old.serial:
        # One Canvas attempt can hold several files, each with a serial of its own.
        together = new.download == old.download and new.gone_run == old.gone_run
        if together and _canvas_name(new) != _canvas_name(old):
            return None
        return "later-attempt" if new.serial > old.serial else None
    if not old.gone_run or 0 < new.gone_run <= old.gone_run:
        return None
    if new.location == old.location or (new.account and new.download == old.download):
        return "newer-version"
    # Of two files that lay side by side, the TA removed this one.
    return "removed" if new.first_run < old.gone_run else None


def _canvas_name(file: File) -> tuple[str, str]:
    name = file.names[0].upper()
    return without_canvas_number(name), name.rpartition(".")[2]
