"""Looks for the smallest change that makes a file pass the ungraded cases."""

import math
from itertools import islice
from typing import NamedTuple

from leafgrade.hints.changes import changed_functions, size
from leafgrade.hints.checks import Check
from leafgrade.hints.edits import Edit, Editor, at_the_source
from leafgrade.hints.judge import Judge
from leafgrade.hints.lines import Draft, replaced
from leafgrade.hints.right_code import Borrower
from leafgrade.hints.shrinking import shrunk
from leafgrade.hints.trials import State

BATCH = 48  # edits
QUICK, THOROUGH, LAST_RESORT = 200, 1500, 6000  # edits that are tried on one failing case
MOST_WORK = 25_000  # for one file, as `Trials` counts it
MOST_TARGETS = 3  # failing cases in a row that no edit helps
SMALL_ENOUGH = 3  # words; no search for a smaller mend would be worth its time
VERSIONS_TRIED = 6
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
        self._tried: dict[Check, set[int]] = {}  # the hashes of drafts that did not help it
        self._cleared: set[int] = set()
        self._to_beat = math.inf  # the size of the best whole mend so far

    def mend(self, start: State) -> Found:
        self._cleared, self._to_beat = set(), math.inf
        edited = self._climb(start, QUICK)
        mends = [self._trimmed(start, edited)]
        if edited.failing or size(start.draft, edited.draft) > 2 * SMALL_ENOUGH:
            mends.append(self._trimmed(start, self.borrow(start)))
        best = min(mends, key=lambda mend: _rank(start, mend))
        if best.failing or size(start.draft, best.draft) > SMALL_ENOUGH:
            if not best.failing:
                parts = filter(self._borrower.is_part, range(len(start.draft)))
                self._cleared = set(parts).difference(changed_functions(start.draft, best.draft))
                self._to_beat = size(start.draft, best.draft)
            # A file that is mostly right is likely to be one rare edit from all right.
            is_nearly_right = len(start.passing) > len(start.failing) and len(start.draft) > 1
            is_far = best.failing or size(start.draft, best.draft) > 4 * SMALL_ENOUGH
            most_edits = LAST_RESORT if is_far and is_nearly_right else THOROUGH
            edited = self._climb(edited if edited.failing else start, most_edits)
            mends.append(edited := self._trimmed(start, edited))
            if edited.failing and edited is not start:
                mends.append(self._trimmed(start, self.borrow(edited)))
        return Found(edited, min(mends, key=lambda mend: _rank(start, mend)))

    def _trimmed(self, start: State, state: State) -> State:
        self._judge.suspect(start.failing[:3])
        draft = shrunk(self._judge, start.draft, state, state.passing)
        return state if draft == state.draft else self._judge.after(state, draft)

    def _climb(self, state: State, most_edits: int) -> State:
        """One edit after another, each for the smallest case that still fails."""
        given_up: list[Check] = []
        while len(given_up) < MOST_TARGETS and self._judge.trials.work < MOST_WORK:
            hopeless = [state.runs[check].places for check in given_up]
            targets = (c for c in state.failing if state.runs[c].places not in hopeless)
            if not (target := next(targets, None)):
                break
            better = self._best_edit(state, target, most_edits // (1 + 2 * len(given_up)))
            if better and _credit(after := self._judge.after(state, better)) > _credit(state):
                state, given_up = after, []
            else:
                given_up.append(target)
        return state

    def _best_edit(self, state: State, target: Check, most_edits: int) -> Draft | None:
        trials, tried = self._judge.trials, self._tried.setdefault(target, set())
        edits = islice(self._editor.edits(state, target, self._cleared), most_edits)
        untried = (edit for edit in edits if hash(edit.draft) not in tried)
        best: Gain | None = None
        patience = most_edits
        while patience and trials.work < MOST_WORK and (batch := list(islice(untried, BATCH))):
            if found := self._gains(state, target, batch):
                best = min([*found, best] if best else found, key=Gain.rank)
            elif not best:
                tried.update(hash(edit.draft) for edit in batch)
            if best:  # a better one may be close behind
                is_tiny = size(state.draft, best.draft) < SMALL_ENOUGH
                patience = min(patience - 1, 1 if is_tiny else 4)
        if best and (moved := at_the_source(state.draft, best.draft)):
            same = self._gains(state, target, [Edit(0, moved)])
            return moved if same and same[0].credit >= best.credit else best.draft
        return best and best.draft

    def _gains(self, state: State, target: Check, edits: list[Edit]) -> list[Gain]:
        before = state.runs[target]
        credits = self._judge.trials.first_look([edit.draft for edit in edits], target, before)
        # Any result beats a crash, so there only a right one counts.
        least = before.credit if before.steps is not None else 0.99
        hopeful = [edit for edit, credit in zip(edits, credits) if credit > least]
        hopeful = [edit for edit in hopeful if size(state.draft, edit.draft) < self._to_beat]
        gains = self._judge.gains(state, [edit.draft for edit in hopeful])
        found = [(hopeful[place], round(gain, 6)) for place, gain in gains.items()]
        return [
            Gain(gain, cost + COST_OF_A_WORD * size(state.draft, draft), draft)
            for (cost, draft), gain in found
        ]

    def borrow(self, state: State) -> State:
        """Whole functions from right files, one at a time while that helps, and then together."""
        for _ in state.draft:
            before = state
            for function in _suspects(state):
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
        best = [
            drafts[place] for place in sorted(gains) if gains[place] > max(gains.values()) - 0.01
        ]
        if not best:
            return state
        states = [self._trimmed(state, self._judge.after(state, draft)) for draft in best[:2]]
        return min([state, *states], key=lambda after: _rank(state, after))


def _suspects(state: State) -> list[int]:
    """The functions that failing cases run, those that fewest passing ones run first."""
    shares = {}
    for function in range(len(state.draft)):
        credits = [state.runs[check].credit for check in state.through([function])]
        if credits and min(credits) < 1:
            shares[function] = credits.count(1) / len(credits)
    return sorted(shares, key=shares.__getitem__)


def _credit(state: State) -> float:
    return sum(run.credit for run in state.runs.values())


def _rank(start: State, mend: State) -> tuple[int, float]:
    return len(mend.failing), size(start.draft, mend.draft)
