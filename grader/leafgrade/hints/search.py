"""Looks for the smallest change that makes a file pass the ungraded cases."""

from functools import partial
from typing import NamedTuple

from leafgrade.hints.changes import MOST_LINES, changed_functions, lines_touched, size
from leafgrade.hints.climbing import QUICK, ROUNDING, TINY, Aim, Climber
from leafgrade.hints.edits import Editor
from leafgrade.hints.judge import Judge
from leafgrade.hints.lines import Draft, replaced
from leafgrade.hints.plainer import plainer_forms
from leafgrade.hints.right_code import Borrower
from leafgrade.hints.shrinking import shrunk
from leafgrade.hints.suspects import suspect_functions
from leafgrade.hints.trials import State

THOROUGH = (640, 320, 320, 320, 160, 160)  # edits, for each lost topic in turn
# Edits that are tried in the hope that one mends all, by how likely that is.
FAINT_HOPE, FAIR_HOPE, GOOD_HOPE = 640, 1600, 5000
VERSIONS_TRIED = 6


class Found(NamedTuple):
    by_edits: State  # as far as edits of single lines get
    whole: State  # it passes every case, or as many as we could get it to


class Search:
    def __init__(self, judge: Judge, editor: Editor, borrower: Borrower) -> None:
        self._judge, self._borrower = judge, borrower
        self._climber = Climber(judge, editor, borrower)
        self._borrowed: dict[tuple[Draft, int], State] = {}

    def mend(self, start: State) -> Found:
        """Likely edits first, then right code, and last the unlikely edits if they may pay."""
        rank, trimmed = partial(_rank, start), partial(self._trimmed, start)
        best = edited = trimmed(self._climber.climb(start, QUICK, Aim()))
        if edited.failing:
            best = trimmed(self.borrow(edited))
        if self._may_have_gone_astray(start, edited, best):
            best = min(best, trimmed(self.borrow(start)), key=rank)

        aim = self._aim(start, best)
        if aim.size_to_beat > TINY and start.failing:
            leapt = self._climber.leap(start, self._hope(start, best), aim)
            if not leapt.failing:
                best = edited = leapt
            elif edited.failing and edited.lost_topics == start.lost_topics:
                edited = trimmed(self._climber.climb(edited, THOROUGH, aim))
                best = min(best, trimmed(self.borrow(edited)), key=rank)
        return Found(self._plainest(start, edited), self._plainest(start, best))

    @staticmethod
    def _may_have_gone_astray(start: State, edited: State, best: State) -> bool:
        """Then right code, put straight into the file, may be the smaller change."""
        is_worth_shrinking = best.failing or size(start.draft, best.draft) > 2 * TINY
        is_far_anyway = lines_touched(start.draft, best.draft) > 2 * MOST_LINES
        return edited is not start and bool(is_worth_shrinking) and not is_far_anyway

    def _aim(self, start: State, best: State) -> Aim:
        if best.failing:
            return Aim()
        parts = filter(self._borrower.is_part, range(len(start.draft)))
        cleared = set(parts).difference(changed_functions(start.draft, best.draft))
        return Aim(size_to_beat=size(start.draft, best.draft), cleared=cleared)

    def _hope(self, start: State, best: State) -> int:
        """One edit can mend all only if the fault is in one function."""
        common = frozenset.intersection(*(start.runs[check].functions for check in start.failing))
        is_in_a_helper = not all(map(self._borrower.is_part, common))
        changed = changed_functions(start.draft, best.draft)
        if not common or (len(changed) > 1 and not is_in_a_helper):
            return 0
        if not best.failing and size(start.draft, best.draft) <= 2 * TINY:
            return FAINT_HOPE
        is_mostly_right = len(start.passing) > len(start.failing) and len(start.draft) > 3
        return GOOD_HOPE if is_mostly_right else FAIR_HOPE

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

    def borrow(self, state: State) -> State:
        """Whole functions from right files, one at a time while that helps, and then together."""
        if (key := (state.draft, len(state.runs))) not in self._borrowed:
            self._borrowed[key] = self._borrow_together(self._borrow_singly(state))
        return self._borrowed[key]

    def _borrow_singly(self, state: State) -> State:
        for _ in state.draft:
            before = state
            for function in suspect_functions(state):
                if any(function in state.runs[check].functions for check in state.failing):
                    versions = self._borrower.versions(function)[:VERSIONS_TRIED]
                    drafts = [replaced(state.draft, function, body) for body in versions]
                    state = self._best_of(state, drafts)
            if state is before:
                break
        return state

    def _borrow_together(self, state: State) -> State:
        if not state.failing:
            return state
        drafts = [
            tuple(versions.get(place, body) for place, body in enumerate(state.draft))
            for versions in self._borrower.whole_files()
        ]
        return self._best_of(state, drafts)

    def _best_of(self, state: State, drafts: list[Draft]) -> State:
        gains = self._judge.gains(state, drafts)
        best = [drafts[at] for at in sorted(gains) if gains[at] > max(gains.values()) - ROUNDING]
        states = [self._trimmed(state, self._judge.after(state, draft)) for draft in best[:2]]
        return min([state, *states], key=partial(_rank, state))


def _rank(start: State, mend: State) -> tuple[int, float]:
    change = start.draft, mend.draft
    return len(mend.failing), size(*change) + lines_touched(*change)
