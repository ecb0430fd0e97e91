"""Checks what staff ask for against the class, and completes it as a line for the log."""

import difflib
import hashlib
import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from msgspec import msgpack
from msgspec.structs import replace

from leafgrade.api.marks import ClassMarks
from leafgrade.api.signature import now, staff_user
from leafgrade.errors import UserError
from leafgrade.gradebook.file_option import matching, shortest_name
from leafgrade.intake.hand_ins import HandIn
from leafgrade.intake.members import storable
from leafgrade.intake.names import row_id
from leafgrade.intake.submissions import Submission
from leafgrade.model import Row
from leafgrade.notes import Decision
from leafgrade.reports.text import some

LAST = 0  # as `undoes`: the row's last decision
LONGEST_COMMENT = 10_000
MOST_DAYS_LATE = 1000
_MOST_PROBLEMS = 20


class Checker:
    """A draft names its row and its file as a person would type them."""

    def __init__(self, marks: ClassMarks) -> None:
        self._marks, self._settings = marks, marks.settings
        self._hand_ins = marks.everyone.hand_ins
        self._suggestions_left = _MOST_PROBLEMS

    def all_of(self, drafts: Iterable[Decision]) -> list[Decision]:
        decisions, problems = [], []
        for draft in drafts:
            try:
                decisions.append(self.one(draft))
            except UserError as error:
                problems.append(str(error))
        refuse_if_any(problems)
        # An id that is given twice, or a team's one decision, must not count twice.
        return list({d.undoes or replace(d, made_at=""): d for d in decisions}.values())

    def one(self, draft: Decision) -> Decision:
        decision = replace(
            draft,
            reason=" ".join(draft.reason.split()),
            comment="\n".join(draft.comment.strip().splitlines()),
            made_by=staff_user(),
            made_at=now(),
            run=self._marks.assignment.runs,
        )
        if draft.undoes:
            return replace(decision, srn=self._to_undo(draft.undoes).srn)
        may_be_a_path = (draft.ignored or draft.undoes == LAST) and not self.has_row(draft.srn)
        if may_be_a_path and (path := self._download(draft.srn)):
            return self._about_download(replace(decision, srn=path))
        hand_in = self.hand_in(draft.srn)
        decision = replace(decision, srn=hand_in.owner.srn)
        if draft.undoes == LAST:
            return replace(decision, undoes=self._last_number(decision.srn, hand_in.decisions))
        decision = self._about_the_mark(self._about_files(decision, hand_in))
        return self._about_the_comment(decision, hand_in)

    def refuse_if_changed(self, seen: dict[str, str]) -> None:
        """`seen` has the version of each row that the person was looking at."""
        rows = {srn: self._marks.rows.get(srn.upper()) for srn in seen}
        if changed := [srn for srn, row in rows.items() if not row or version_of(row) != seen[srn]]:
            raise UserError(
                f"{some(changed)} changed after you opened this page, in another tab or by a "
                "command. It is now shown as it stands, with your text kept. Look again, and save "
                "if it still applies."
            )

    def has_row(self, srn: str) -> bool:
        return _key(srn) in self._hand_ins

    def hand_in(self, srn: str) -> HandIn:
        key, hand_ins = _key(srn), self._hand_ins
        if key in hand_ins:
            return hand_ins[key]
        self._suggestions_left -= 1  # comparing is slow, and a sheet can be all wrong
        among = hand_ins if self._suggestions_left >= 0 else ()
        near = difflib.get_close_matches(key, among, n=2, cutoff=0.8)
        ratios = [difflib.SequenceMatcher(None, other, key).ratio() for other in near]
        if near and ratios.count(ratios[0]) == 1:
            mend = f"Did you mean {hand_ins[near[0]].owner.srn}?"
        elif self._has_roster:
            mend = "See marks.csv for the ids."
        else:
            mend = "See marks.csv for the ids. For a student with no file, add a --roster."
        raise UserError(f"There is no row {srn}. {mend}")

    @cached_property
    def _has_roster(self) -> bool:
        return any(hand_in.student for hand_in in self._hand_ins.values())

    def _about_files(self, decision: Decision, hand_in: HandIn) -> Decision:
        if decision.file:
            chosen = _submission(decision.file, hand_in)
            decision = replace(decision, file=chosen.file.location, digest=chosen.digest)
        given = [srn for owner in decision.owners for srn in owner.split(",")]
        srns = tuple(dict.fromkeys(self._owner(srn.strip(), hand_in) for srn in given))
        receivers = [self._hand_ins[srn.upper()] for srn in srns if srn.upper() in self._hand_ins]
        digests = hand_in.newest_digests.union(*(other.newest_digests for other in receivers))
        accounts = set() if hand_in.owner.team else {file.account for file in hand_in.files} - {""}
        listed = hand_in.student.platform_numbers if hand_in.student else ()
        return replace(
            decision,
            owners=srns,
            digests=tuple(sorted(digests)),
            accounts=tuple(sorted(accounts)),
            roster_ids=() if accounts else listed,
        )

    def _owner(self, srn: str, hand_in: HandIn) -> str:
        if srn in ("", "REAL_ID"):
            raise UserError("Give the id of the student whose work this is.")
        if not hand_in.files and _key(srn) != hand_in.owner.srn.upper():
            raise UserError(f"{hand_in.owner.srn} has no file to give to {srn}.")
        if known := self._hand_ins.get(row_id(srn).upper()):
            return known.owner.srn
        if self._has_roster:
            raise UserError(f"{srn} is not on the roster. Check the id, or add it and grade again.")
        return row_id(srn.upper() if self._marks.everyone.names.is_srn(srn) else srn)

    def _about_the_mark(self, decision: Decision) -> Decision:
        most, row = self._settings.max_score, self._marks.rows.get(decision.srn.upper())
        decision = replace(decision, max_score=most)
        if decision.score is not None:
            decision = replace(decision, score=_within("A mark", decision.score, 0, most))
        if decision.adjustment is not None:
            adjustment = _within("An adjustment", decision.adjustment, -most, most)
            if row and row.status == "missing" and not (row.rubric_scores or decision.rubric):
                raise UserError(f"{decision.srn} has no mark to adjust. Set a mark instead.")
            decision = replace(decision, adjustment=adjustment)
        if decision.days_late:
            _within("The days late", decision.days_late, 0, MOST_DAYS_LATE)
            if not row or not (row.file or row.rivals):
                raise UserError(f"{decision.srn} has no file that could be late.")
        if decision.due and (general := self._settings.due) and decision.due < general:
            raise UserError(
                f"A student's own deadline cannot be before the class's, {general:%Y-%m-%d %H:%M}. "
                "Check the date, or make `due` in settings.toml the earliest one."
            )
        rubric = (
            (item, mark and _within(f"A mark for {item}", mark, 0, self._most_for(item)))
            for item, mark in decision.rubric
        )
        return replace(decision, rubric=tuple(rubric))

    def _most_for(self, item: str) -> float:
        if item not in self._settings.rubric:
            raise UserError(f"The rubric in settings.toml has no item {item}.")
        return self._settings.rubric[item]

    def _about_the_comment(self, decision: Decision, hand_in: HandIn) -> Decision:
        if len(decision.comment) > LONGEST_COMMENT:
            raise UserError(
                f"The comment is over the limit of {LONGEST_COMMENT:,} characters. Shorten it."
            )
        if decision.rewords and all(d.number != decision.rewords for d in hand_in.decisions):
            raise UserError(f"{decision.srn} no longer has that comment.")
        if not decision.line:
            return decision
        return replace(decision, digest=self._marks.rows[decision.srn.upper()].digest)

    def _download(self, given: str) -> str:
        """The zip or folder of this path, if `grade` was given it."""
        path = Path(os.fsdecode(given.encode()))  # back into the file system's spelling
        by_own_name = os.path.join(os.path.realpath(path.parent), path.name)  # if it is a link
        spellings = {storable(os.path.realpath(path)), storable(by_own_name)}
        return next(
            (f.download for f in self._marks.everyone.all_files if f.download in spellings), ""
        )

    def _about_download(self, decision: Decision) -> Decision:
        """Ignores the files that last came from it, or undoes that."""
        if not decision.ignored:
            return replace(decision, undoes=self._last_number(decision.srn, []))
        runs = [f.first_run for f in self._marks.everyone.files if f.download == decision.srn]
        if not runs:
            raise UserError(f"{decision.srn} is ignored already. --undo brings it back.")
        return replace(decision, run=max(runs))

    def _to_undo(self, number: int) -> Decision:
        if number not in self._marks.in_force:
            raise UserError(f"Decision {number} has been undone already.")
        return self._marks.in_force[number]

    @cached_property
    def _last_by_id(self) -> dict[str, int]:
        return {decision.srn.upper(): n for n, decision in self._marks.in_force.items()}

    def _last_number(self, srn: str, on_the_row: list[Decision]) -> int:
        numbers = [decision.number for decision in on_the_row]
        if last := max([self._last_by_id.get(srn.upper(), 0), *numbers]):
            return last
        raise UserError(f"{srn} has no override to undo.")


def version_of(row: Row) -> str:
    """Changes with the row's file, mark, notes or comments."""
    return hashlib.sha256(msgpack.encode(replace(row, result=None))).hexdigest()[:12]


def refuse_if_any(problems: list[str]) -> None:
    problems = list(dict.fromkeys(problems))
    if len(problems) == 1:
        raise UserError(f"{problems[0]} Nothing was changed.")
    if problems:
        shown, more = problems[:_MOST_PROBLEMS], problems[_MOST_PROBLEMS:]
        lines = [*shown, f"and {len(more):,} more."] if more else shown
        raise UserError("\n  ".join(["Nothing was changed. Mend these first:", *lines]))


def _within(what: str, value: float, low: float, high: float) -> float:
    if not low <= value <= high:
        raise UserError(f"{what} must be from {low:g} to {high:g}, not {value:g}.")
    return round(value, 2)


def _key(srn: str) -> str:
    return row_id(srn.strip().removesuffix(".py")).upper()


def _submission(name: str, hand_in: HandIn) -> Submission:
    own = hand_in.submissions
    found = matching(name, own)
    if len(found) != 1:
        names = [shortest_name(submission, own) for submission in found or own if submission.digest]
        problem = "more than one file" if found else "no file"
        mend = f"Give --file one of: {', '.join(names)}." if names else "Set a mark with --score."
        raise UserError(f"{hand_in.owner.srn} has {problem} called {name}. {mend}")
    return found[0]
