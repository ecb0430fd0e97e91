"""Looks for the smallest change that makes a file pass the ungraded cases."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from leafgrade.hints.changes import changed_functions, lines_touched, size
from leafgrade.hints.checks import Check
from leafgrade.hints.edits import Edit, Editor
from leafgrade.hints.judge import Judge
from leafgrade.hints.lines import Draft, replaced
from leafgrade.hints.plainer import plainer_forms
from leafgrade.hints.right_code import Borrower
from leafgrade.hints.shrinking import shrunk
from leafgrade.hints.suspects import suspect_functions
from leafgrade.hints.trials import GETS_FURTHER, State

BATCH = 32  # edits
# How many edits are tried on each failing case in turn, until one helps.
QUICK = (160, 64, 64, 64, 64)
THOROUGH = (640, 320, 320, 320, 160, 160)
FOR_ONE_FUNCTION = (1280, 160, 160)
FOR_ONE_SLIP = (5000,)
HALVES_TRIED, FOR_THE_OTHER_HALF = 2, 96
MOST_WORK = 25_000  # for one file, as `Trials` counts it
SMALL_ENOUGH = 3  # words; no search for a smaller mend would be worth its time
VERSIONS_TRIED = 6
COST_OF_AN_ALIBI = 2.5
COST_OF_A_WORD = 0.25


class Found(NamedTuple):
    by_edits: State  # as far as single edits and twins get
    whole: State  # it passes every case, or as many as we could get it to


class Gain(NamedTuple):
    credit: float
    cost: float
    draft: Draft

    def rank(self) -> tuple[float, float]:
        return -self.credit, self.cost


class Search:
    def __init__(self, judge: Judge, editor: Editor, borrower: Borrower) -> None:
        self._judge, self._editor, self._borrower = judge, editor, borrower
        self._useless: dict[object, set[object]] = {}  # edits, by a case and how it failed
        self._borrowed: dict[tuple[Draft, int], State] = {}
        self._halves: list[Draft] = []  # edits that helped their case, but not the file
        self._cleared: set[int] = set()  # functions that need no change
        self._to_beat = math.inf  # the size of the best whole mend so far

    def mend(self, start: State) -> Found:
        """Likely edits first, then right code, and last the unlikely edits if they may pay."""
        self._cleared, self._to_beat = set(), math.inf
        edited = self._trimmed(start, self._climb(start, QUICK))
        mends = [edited]
        if edited.failing or size(start.draft, edited.draft) > 2 * SMALL_ENOUGH:
            mends.append(self._trimmed(start, self.borrow(edited if edited.failing else start)))
        best = min(mends, key=lambda mend: _rank(start, mend))
        if effort := self._further_effort(start, edited, best):
            further = self._trimmed(start, self._climb(edited if edited.failing else start, effort))
            if _credit(further) >= _credit(edited) and further.draft != edited.draft:
                edited = further
                mends.append(self._trimmed(start, self.borrow(edited)))
        if (
            edited.failing
            and edited.draft != start.draft
            and lines_touched(start.draft, best.draft) < 12
        ):
            mends.append(self._trimmed(start, self.borrow(start)))  # an edit may have led astray
        best = min(mends, key=lambda mend: _rank(start, mend))
        return Found(self._plainest(start, edited), self._plainest(start, best))

    def _further_effort(self, start: State, edited: State, best: State) -> tuple[int, ...]:
        if not best.failing:
            self._to_beat = size(start.draft, best.draft)
            if self._to_beat <= SMALL_ENOUGH:
                return ()
            parts = filter(self._borrower.is_part, range(len(start.draft)))
            self._cleared = set(parts).difference(changed_functions(start.draft, best.draft))
        if edited.failing and edited.lost_topics < start.lost_topics:
            return ()  # the student has a first step, and more than one slip
        if self._to_beat <= 2 * SMALL_ENOUGH:
            return THOROUGH[:1]
        # The more of a file is right, the likelier it is that one rare edit mends the rest.
        is_mostly_right = len(start.passing) > 2 * len(start.failing) and len(start.draft) > 3
        if is_mostly_right:
            return FOR_ONE_SLIP
        return (
            FOR_ONE_FUNCTION if len(changed_functions(start.draft, best.draft)) == 1 else THOROUGH
        )

    def _trimmed(self, start: State, state: State) -> State:
        self._judge.suspect(start.failing[:3])
        draft = shrunk(self._judge, start.draft, state, state.passing)
        return state if draft == state.draft else self._judge.after(state, draft)

    def _plainest(self, start: State, state: State) -> State:
        while forms := list(plainer_forms(start.draft, state.draft)):
            best, _ = self._judge.first_that_passes(state, forms, state.passing)
            if best is None:
                break
            state = self._judge.after(state, forms[best])
        return state

    def _climb(self, state: State, effort: tuple[int, ...]) -> State:
        """One edit after another, for as long as one helps."""
        while state.failing and self._judge.trials.work < MOST_WORK:
            for target, most_edits in zip(_targets(state), effort):
                self._halves = []
                better = self._best_edit(state, target, most_edits)
                after = (
                    self._judge.after(state, better) if better else self._best_pair(state, target)
                )
                if _credit(after) > _credit(state) and not _only_avoids(state, after):
                    state, effort = after, QUICK
                    break
            else:
                break
        return state

    def _best_pair(self, state: State, target: Check) -> State:
        """Two slips can hide each other, so that mending either one alone gains nothing."""
        for half in self._halves[:HALVES_TRIED]:
            midway = self._judge.after(state, half)
            broken = [check for check in midway.failing if state.runs[check].credit == 1]
            due = [*broken, *([target] if midway.runs[target].credit < 1 else [])]
            if not due or 2 * len(broken) > len(state.passing):
                continue
            if both := self._best_edit(midway, due[0], FOR_THE_OTHER_HALF):
                after = self._judge.after(midway, both)
                if set(after.passing) > set(state.passing):
                    return after
        return state

    def _best_edit(self, state: State, target: Check, most_edits: int) -> Draft | None:
        run = state.runs[target]
        useless = self._useless.setdefault((target, run.credit, run.crash), set())
        edits = islice(self._editor.edits(state, target, self._alibis(state, target)), most_edits)
        untried = (edit for edit in edits if edit.key not in useless)
        best: Gain | None = None
        due = sum(1 - run.credit for c, run in state.runs.items() if c.topic == target.topic) - 0.01
        patience = most_edits
        while patience and self._judge.trials.work < MOST_WORK:
            if not (batch := list(islice(untried, BATCH))):
                break
            halves = len(self._halves)
            if found := self._gains(state, target, batch):
                best = min([*found, best] if best else found, key=Gain.rank)
            elif not best and len(self._halves) == halves:
                useless.update(edit.key for edit in batch)
            if best:  # a better one may be close behind
                is_tiny = size(state.draft, best.draft) < SMALL_ENOUGH
                patience = min(patience - 1, 10 if best.credit < due else 1 if is_tiny else 3)
        if not best:
            return None
        leaner = self._gains(state, target, self._editor.leaner(state.draft, best.draft))
        as_good = [gain.draft for gain in leaner if gain.credit >= best.credit]
        return min(as_good, key=partial(size, state.draft), default=best.draft)

    def _alibis(self, state: State, target: Check) -> dict[int, float]:
        """A cost for each function that is likely to be right, as a right version does the same."""
        parts = filter(self._borrower.is_part, sorted(state.runs[target].functions))
        swaps = {
            f: v[0] for f in parts if f not in self._cleared and (v := self._borrower.versions(f))
        }
        drafts = [replaced(state.draft, function, body) for function, body in swaps.items()]
        unmoved = self._judge.trials.unmoved(state, drafts, target)
        costs = {function: COST_OF_AN_ALIBI for function, same in zip(swaps, unmoved) if same}
        return costs | dict.fromkeys(self._cleared, math.inf)

    def _gains(self, state: State, target: Check, edits: list[Edit]) -> list[Gain]:
        credits = self._judge.trials.first_look(state, [edit.draft for edit in edits], target)
        better = [
            (edit, credit)
            for edit, credit in zip(edits, credits)
            if credit > state.runs[target].credit and size(state.draft, edit.draft) < self._to_beat
        ]
        hopeful = [edit for edit, credit in better if credit > GETS_FURTHER]
        gains = self._judge.gains(state, [edit.draft for edit in hopeful])
        self._halves += [edit.draft for edit, _ in better]
        found = [(hopeful[place], round(gain, 6)) for place, gain in gains.items()]
        return [
            Gain(gain, cost + COST_OF_A_WORD * size(state.draft, draft), draft)
            for (cost, draft, _), gain in found
        ]

    def borrow(self, state: State) -> State:
        if (key := (state.draft, len(state.runs))) not in self._borrowed:
            self._borrowed[key] = self._borrow(state)
        return self._borrowed[key]

    def _borrow(self, state: State) -> State:
        """Whole functions from right files, one at a time while that helps, and then together."""
        for _ in state.draft:
            before = state
            for function in suspect_functions(state):
                if any(function in state.runs[check].functions for check in state.failing):
                    versions = self._borrower.versions(function)[:VERSIONS_TRIED]
                    drafts = [replaced(state.draft, function, body) for body in versions]
                    state = self._best_borrowed(state, drafts)
            if state is before:
                break
        if not state.failing:
            return state
        drafts = [
            tuple(versions.get(place, body) for place, body in enumerate(state.draft))
            for versions in self._borrower.whole_files(range(len(state.draft)))
        ]
        return self._best_borrowed(state, drafts)

    def _best_borrowed(self, state: State, drafts: list[Draft]) -> State:
        gains = self._judge.gains(state, drafts)
        best = [drafts[at] for at in sorted(gains) if gains[at] > max(gains.values()) - 0.01]
        states = [self._trimmed(state, self._judge.after(state, draft)) for draft in best[:2]]
        return min([state, *states], key=lambda after: _rank(state, after))


def _targets(state: State) -> Iterator[Check]:
    """The smallest failing case, and then the smallest of each other topic."""
    firsts: dict[str, Check] = {}
    for check in state.failing:
        firsts.setdefault(check.topic, check)
    return iter(firsts.values())


def _only_avoids(before: State, after: State) -> bool:
    """A small gain from never running some of the student's lines is no mend of them."""

    def lines_run(state: State) -> set[int]:
        places = set().union(*(run.places for run in state.runs.values()))
        return {state.draft[function][at].origin for function, at in places}

    kept = {line.origin for body in after.draft for line in body if line.origin}
    return bool(after.failing and kept & lines_run(before) - lines_run(after))


def _credit(state: State) -> float:
    return sum(run.credit for run in state.runs.values())


def _rank(start: State, mend: State) -> tuple[int, float]:
    return len(mend.failing), size(start.draft, mend.draft) + lines_touched(start.draft, mend.draft)
