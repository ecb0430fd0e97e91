"""Mends a file one edit at a time, each for the smallest case that it still fails."""

import math
from collections.abc import Collection, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from leafgrade.hints.changes import size
from leafgrade.hints.checks import Check
from leafgrade.hints.edits import Edit, Editor
from leafgrade.hints.judge import Judge
from leafgrade.hints.lines import Draft, replaced
from leafgrade.hints.right_code import Borrower
from leafgrade.hints.trials import GETS_FURTHER, State

BATCH = 32  # edits
QUICK = (160, 64, 64, 64, 64)  # how many edits are tried for each lost topic in turn
HALVES_TRIED, FOR_THE_OTHER_HALF = 2, 96
FEW_STEPS = 30
TINY = 3  # words; no search for a smaller edit would be worth its time
COST_OF_AN_ALIBI = 2.5
COST_OF_A_WORD = 0.25
ROUNDING = 0.01  # of credit


class Gain(NamedTuple):
    credit: float
    cost: float
    draft: Draft

    def rank(self) -> tuple[float, float]:
        return -self.credit, self.cost


class Aim(NamedTuple):
    """What an edit must do to be taken, beyond helping its case."""

    least_credit: float = 0
    size_to_beat: float = math.inf
    cleared: Collection[int] = ()  # functions that are known to need no change


class Climber:
    def __init__(self, judge: Judge, editor: Editor, borrower: Borrower) -> None:
        self._judge, self._editor, self._borrower = judge, editor, borrower
        self._useless: dict[object, set[object]] = {}  # edits, by a case and how it failed
        self._halves: list[Draft] = []  # edits that helped their case, if not the file

    def climb(self, state: State, effort: tuple[int, ...], aim: Aim) -> State:
        """For as long as an edit helps. After the first, the effort is the quick one."""
        while state.failing and self._judge.trials.share_used < 1:
            for target, most_edits in zip(_targets(state), effort):
                self._halves = []
                better = self._best_edit(state, target, most_edits, aim)
                after = (
                    self._judge.after(state, better) if better else self._pair(state, target, aim)
                )
                if after.credit > state.credit and not _only_avoids(state, after):
                    state, effort = after, QUICK
                    break
            else:
                break
        return state

    def leap(self, state: State, most_edits: int, aim: Aim) -> State:
        """By one edit that mends every case, if there is one."""
        if not most_edits:
            return state
        aim = aim._replace(least_credit=len(state.runs) - state.credit - ROUNDING)
        better = self._best_edit(state, next(_targets(state)), most_edits, aim)
        return self._judge.after(state, better) if better else state

    def _pair(self, state: State, target: Check, aim: Aim) -> State:
        """Two slips can hide each other, so that mending either one alone gains nothing."""
        for half in self._halves[:HALVES_TRIED]:
            midway = self._judge.after(state, half)
            broken = [check for check in midway.failing if state.runs[check].credit == 1]
            due = [*broken, *([target] if midway.runs[target].credit < 1 else [])]
            if not due or 2 * len(broken) > len(state.passing):
                continue
            if both := self._best_edit(midway, due[0], FOR_THE_OTHER_HALF, aim):
                after = self._judge.after(midway, both)
                if set(after.passing) > set(state.passing):
                    return after
        return state

    def _best_edit(self, state: State, target: Check, most_edits: int, aim: Aim) -> Draft | None:
        alibis = self._alibis(state, target) | dict.fromkeys(aim.cleared, math.inf)
        edits = islice(self._editor.edits(state, target, alibis), most_edits)
        useless = self._useless_for(state, target)
        untried = (edit for edit in edits if edit.key not in useless)
        of_topic = sum(1 - run.credit for c, run in state.runs.items() if c.topic == target.topic)
        best: Gain | None = None
        batches_left = most_edits
        while batches_left and self._judge.trials.share_used < 1:
            if not (batch := list(islice(untried, BATCH))):
                break
            found = self._gains(state, target, batch, aim)
            if best := min([*found, best] if best else found, key=Gain.rank, default=None):
                # A better one may be close behind, above all if this does not mend its topic.
                patience = 1 if size(state.draft, best.draft) < TINY else 3
                patience = 10 if best.credit < of_topic - ROUNDING else patience
                batches_left = min(batches_left - 1, patience)
        if not best:
            return None
        leaner = self._editor.leaner(state.draft, best.draft)
        as_good = self._gains(state, target, leaner, aim._replace(least_credit=best.credit))
        drafts = [gain.draft for gain in as_good]
        return min(drafts, key=partial(size, state.draft), default=best.draft)

    def _alibis(self, state: State, target: Check) -> dict[int, float]:
        """A cost for each function that is likely to be right, as a right version does the same."""
        parts = filter(self._borrower.is_part, sorted(state.runs[target].functions))
        swaps = {f: versions[0] for f in parts if (versions := self._borrower.versions(f))}
        drafts = [replaced(state.draft, function, body) for function, body in swaps.items()]
        unmoved = self._judge.trials.unmoved(state, drafts, target)
        return {function: COST_OF_AN_ALIBI for function, same in zip(swaps, unmoved) if same}

    def _gains(self, state: State, target: Check, edits: list[Edit], aim: Aim) -> list[Gain]:
        if not edits:
            return []
        credits = self._judge.trials.first_look(state, [edit.draft for edit in edits], target)
        hopeful = []
        for edit, credit in zip(edits, credits):
            if credit <= state.runs[target].credit:
                self._useless_for(state, target).add(edit.key)
            elif size(state.draft, edit.draft) < aim.size_to_beat:
                self._halves.append(edit.draft)
                if credit > GETS_FURTHER:
                    hopeful.append(edit)
        gains = []
        for place, gain in self._judge.gains(state, [edit.draft for edit in hopeful]).items():
            cost, draft, _ = hopeful[place]
            gains.append(
                Gain(round(gain, 6), cost + COST_OF_A_WORD * size(state.draft, draft), draft)
            )
        return [gain for gain in gains if gain.credit >= aim.least_credit]

    def _useless_for(self, state: State, target: Check) -> set[object]:
        run = state.runs[target]
        return self._useless.setdefault((target, run.credit, run.crash), set())


def _targets(state: State) -> Iterator[Check]:
    """The smallest failing case of each lost topic."""
    firsts: dict[str, Check] = {}
    # Few words can describe a long run, so small is first of all few steps.
    for check in sorted(state.failing, key=lambda check: state.runs[check].steps // FEW_STEPS):
        firsts.setdefault(check.topic, check)
    return iter(firsts.values())


def _only_avoids(before: State, after: State) -> bool:
    """A small gain from never running some of the student's lines is no mend of them."""

    def lines_run(state: State) -> set[int]:
        places = set().union(*(run.places for run in state.runs.values()))
        return {state.draft[function][at].origin for function, at in places}

    kept = {line.origin for body in after.draft for line in body if line.origin}
    return bool(after.failing and kept & lines_run(before) - lines_run(after))
