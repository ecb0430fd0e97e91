"""Ungraded cases beyond the examples. A topic's are drawn only once some file needs them."""

import threading
from collections.abc import Mapping

from leafgrade.authoring.evidence import Outcome
from leafgrade.errors import MachineFault, UserError
from leafgrade.grading.answers import answer
from leafgrade.grading.case_set import CaseSet
from leafgrade.grading.runner import Runner
from leafgrade.model import FailingExample, Verdict
from leafgrade.runtime.second_tries import Concessions
from leafgrade.runtime.student_code import StudentCode
from leafgrade.sandbox.replies import Reply

CONFIRMING_CASES = 8
# How many to draw in each round, and whether in whole numbers, which are easier to follow.
SEARCH_ROUNDS = [(8, True), (40, True), (40, False)]


class FurtherCases:
    def __init__(self, runner: Runner) -> None:
        self._examples = {example.case.identity for example in runner.lab.examples}
        self._sets: dict[tuple[str, int, bool], CaseSet] = {}
        self._answered: set[CaseSet] = set()
        self._answering = threading.Lock()

    def confirming(self, runner: Runner, topic: str) -> CaseSet:
        """With decimals, on which two different formulas seldom agree by chance."""
        return self._drawn(runner, topic, CONFIRMING_CASES, whole=False)

    def outcomes(self, runner: Runner, cases: CaseSet, reply: Reply) -> list[Outcome]:
        self._answer(runner, cases)
        return cases.outcomes(reply)

    def search(
        self,
        runner: Runner,
        code: StudentCode,
        concessions: Concessions,
        verdicts: Mapping[str, Verdict],
    ) -> dict[str, FailingExample]:
        """A failing case for each topic, an error if it raised one, from a fresh child."""
        found: dict[str, FailingExample] = {}
        wanted = list(verdicts) if runner.keeps_children_apart else []
        for count, whole in SEARCH_ROUNDS:
            sets = {topic: self._drawn(runner, topic, count, whole) for topic in wanted}
            for cases in sets.values():
                self._answer(runner, cases)
            with runner.session(code, concessions) as session:
                for topic, cases in sets.items():
                    outcomes = cases.outcomes(cases.observe(session))
                    failed = [place for place, outcome in enumerate(outcomes) if outcome.failed]
                    crashed = [place for place in failed if outcomes[place].crash]
                    if telling := failed if verdicts[topic] == "wrong" else crashed:
                        found[topic] = cases.shown(telling[0], outcomes[telling[0]])
                        wanted.remove(topic)
                    elif failed and topic not in found:
                        found[topic] = cases.shown(failed[0], outcomes[failed[0]])
        return found

    def _answer(self, runner: Runner, cases: CaseSet) -> None:
        with self._answering:
            if cases not in self._answered:
                try:
                    answer(runner, [cases])
                except MachineFault:
                    raise
                except UserError:  # A draw that the reference cannot take must not hold up a mark.
                    cases.expected = []
                self._answered.add(cases)

    def _drawn(self, runner: Runner, topic: str, count: int, whole: bool) -> CaseSet:
        if (key := (topic, count, whole)) not in self._sets:
            # A measured case can be a whole data set, and take a topic's time by itself.
            declared = runner.lab.declared.topics[topic]
            most = min(count, declared.cases) if declared.measure else count
            cases = runner.lab.public_cases(topic, "search", most, whole)
            new = [case for case in cases if case.identity not in self._examples]
            self._sets.setdefault(key, CaseSet(runner, new))
        return self._sets[key]
