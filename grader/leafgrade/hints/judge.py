"""Picks among drafts with as few runs as will tell them apart."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from leafgrade.hints.changes import changed_functions
from leafgrade.hints.checks import Check
from leafgrade.hints.lines import Draft
from leafgrade.hints.trials import State, Trials

HEATS = [(2, 40), (5, 10), (14, 4)]  # how many cases each has, and how many drafts go on from it
LEAST_GAIN = 0.2


class Judge:
    def __init__(self, trials: Trials) -> None:
        self.trials = trials
        self._refusals: dict[Check, int] = {}  # a case that has refused one draft will refuse more

    def gains(self, state: State, drafts: Sequence[Draft]) -> dict[int, float]:
        """Of the most promising drafts, by place.

        A draft is dropped if it breaks a passed topic. It may break a few cases of a lost one.
        """
        checks, lost = self._telling_first(state, _moved(state, drafts)), state.lost_topics
        gains, broken = dict.fromkeys(range(len(drafts)), 0.0), Counter[int]()
        for heat, going_on in _heats(checks):
            before = [state.runs[check].credit for check in heat]
            credits = self.trials.credits([drafts[place] for place in gains], heat)
            for place, row in zip(list(gains), credits):
                failed = [check for check, old, new in zip(heat, before, row) if new < old == 1]
                gains[place] += sum(row) - sum(before)
                broken[place] += len(failed)
                is_luck = all(check.topic in lost for check in failed)
                if self._is_refused(failed) and not (is_luck and broken[place] <= 1 + gains[place]):
                    del gains[place]
            gains = {p: gains[p] for p in sorted(gains, key=lambda p: -gains[p])[:going_on]}
        return {p: gain for p, gain in gains.items() if gain >= LEAST_GAIN + 2 * broken[p]}

    def first_that_passes(
        self, state: State, drafts: Sequence[Draft], goal: Sequence[Check]
    ) -> tuple[int | None, set[int]]:
        """The first to pass all of `goal`, which `state` passes; and those that are seen not to."""
        moved = set(_moved(state, drafts))
        checks = sorted((c for c in goal if c in moved), key=lambda c: -self._refusals.get(c, 0))
        left = list(range(len(drafts)))
        for heat in (checks[:1], checks[1:4], checks[4:12]):
            left = self._passing(drafts, left, heat)
        while left and not self._passing(drafts, left[:1], checks[12:]):
            newest = max(checks, key=lambda check: self._refusals.get(check, 0))
            left = self._passing(drafts, left[1:], [newest])
        return next(iter(left), None), set(range(len(drafts))).difference(left)

    def after(self, state: State, draft: Draft) -> State:
        again = self.trials.state(draft, _moved(state, [draft]))
        return State(draft, state.runs | again.runs)

    def suspect(self, checks: Sequence[Check]) -> None:
        """These are likely to refuse a draft."""
        for check in reversed(checks):
            self._is_refused([check])

    def _passing(self, drafts: Sequence[Draft], places: list[int], heat: list[Check]) -> list[int]:
        if not (heat and places):
            return places
        credits = self.trials.credits([drafts[place] for place in places], heat)
        return [
            place
            for place, row in zip(places, credits)
            if not self._is_refused([check for check, credit in zip(heat, row) if credit < 1])
        ]

    def _is_refused(self, failed: list[Check]) -> bool:
        if failed:
            self._refusals[failed[0]] = max(self._refusals.values(), default=0) + 1
        return bool(failed)

    def _telling_first(self, state: State, checks: list[Check]) -> list[Check]:
        """Passing and failing cases by turns, and every topic before any comes again."""
        turns: dict[tuple[str, bool], int] = {}
        order = {}
        for check in checks:
            kind = check.topic, state.runs[check].credit == 1
            turns[kind] = order[check] = turns.get(kind, 0) + 1
        ordered = sorted(checks, key=lambda check: (-self._refusals.get(check, 0), order[check]))
        passing = [check for check in ordered if state.runs[check].credit == 1]
        failing = [check for check in ordered if state.runs[check].credit < 1]
        return [check for pair in zip_longest(passing, failing) for check in pair if check]


def _moved(state: State, drafts: Sequence[Draft]) -> list[Check]:
    return state.through([f for draft in drafts for f in changed_functions(state.draft, draft)])


def _heats(checks: list[Check]) -> Iterator[tuple[list[Check], int]]:
    for count, going_on in [*HEATS, (len(checks), HEATS[-1][1])]:
        heat, checks = checks[:count], checks[count:]
        if heat:
            yield heat, going_on
