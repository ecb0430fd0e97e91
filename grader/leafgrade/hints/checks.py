"""The ungraded cases on which edits are tried, with the reference's answers."""

import threading
from collections.abc import Sequence
from typing import Any

from leafgrade.authoring.case import Case
from leafgrade.grading.answers import answer
from leafgrade.grading.case_set import CaseSet
from leafgrade.grading.runner import Runner
from leafgrade.runtime.comparison import Tolerance, agrees

FEWEST_SEARCHED = 48  # drawn cases, over all topics
FEWEST_FRESH = 120


class Check:
    """One case. Its answer never leaves the grader's process."""

    def __init__(self, topic: str, cases: CaseSet, place: int, tolerance: Tolerance) -> None:
        self.topic, self.size, self.packed = topic, cases.cases[place].size, cases.singles[place]
        self._cases, self._place, self._tolerance = cases, place, tolerance

    def credit(self, got: Any) -> float:
        """1 if it is right. Right parts earn some, so that one of two slips shows as progress."""
        if self._cases.is_right(self._place, got):
            return 1
        expected = self._cases.expected[self._place]
        if type(got) is not dict or type(expected) is not dict:
            return 0
        right = sum(agrees(got.get(key), part, self._tolerance) for key, part in expected.items())
        return right / (len(expected) + 1)


class Checks:
    """Those to search on, and any number of fresh sets to confirm on. Threads can share it."""

    def __init__(self, runner: Runner) -> None:
        lab = runner.lab
        cases = self._drawn(runner, "hints", max(3, FEWEST_SEARCHED // len(lab.info.topics)))
        for example in lab.examples:
            # No line is to blame for a figure, and a search would train thousands of models.
            if example.topic and not (example.case.measure or lab.is_graded(example.case)):
                cases[example.topic].append(example.case)
        self.searched = self._answered(runner, cases)
        self._fresh: dict[int, list[Check]] = {}
        self._lock = threading.Lock()

    def fresh(self, runner: Runner, number: int) -> list[Check]:
        """Later sets are larger, to find rare faults. The runner must have no child at work."""
        with self._lock:
            if number not in self._fresh:
                count = max(12, FEWEST_FRESH // len(runner.lab.info.topics)) * (1 + 3 * number)
                cases = self._drawn(runner, f"confirm {number}", count)
                self._fresh[number] = self._answered(runner, cases)
            return self._fresh[number]

    @staticmethod
    def _drawn(runner: Runner, stream: str, count: int) -> dict[str, list[Case]]:
        lab, drawn = runner.lab, {}
        for topic, declared in lab.declared.topics.items():
            count_here = 0 if declared.measure or lab.is_all_secret(topic) else count
            cases = list({c.identity: c for c in lab.drawn(topic, stream, count_here)}.values())
            cases = [case for case in cases if case.truth is None]  # others come of secret files
            public = [case for case in cases if not lab.is_hidden(case)]
            # A few meet a graded case by chance, as every empty list does. That tells nobody
            # which are graded. If most do, the topic's cases are fixed ones, and stay secret.
            drawn[topic] = cases if 2 * len(public) > len(cases) else public
        return drawn

    @staticmethod
    def _answered(runner: Runner, by_topic: dict[str, list[Case]]) -> list[Check]:
        sets = {topic: CaseSet(runner, cases) for topic, cases in by_topic.items()}
        answer(runner, list(sets.values()))
        checks: Sequence[Check] = [
            Check(topic, cases, place, runner.tolerance)
            for topic, cases in sets.items()
            for place in range(len(cases.cases))
        ]
        return sorted(checks, key=lambda check: check.size)
