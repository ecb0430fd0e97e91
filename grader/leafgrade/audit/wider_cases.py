"""All the cases that the audit has, against a file that keeps its marks on some seed."""

from collections.abc import Sequence

from leafgrade.grading.answers import answer
from leafgrade.grading.case_set import CaseSet
from leafgrade.grading.hypothesis_search import varied_cases
from leafgrade.grading.runner import Runner

SEARCHED_CASES = 60  # for each topic


class WiderCases:
    def __init__(self, runner: Runner, known: Sequence[CaseSet]) -> None:
        self._runner, self._known = runner, known
        self._searched: list[CaseSet] | None = None

    def sets(self) -> list[CaseSet]:
        """The runner must be idle, as the first call searches with Hypothesis."""
        if self._searched is None:
            self._searched = self._search()
            answer(self._runner, self._searched)
        return [*self._known, *self._searched]

    def _search(self) -> list[CaseSet]:
        lab, sets = self._runner.lab, []
        for name, topic in lab.declared.topics.items():
            if not (topic.is_fixed or topic.measure):
                cases = varied_cases(lab, name, SEARCHED_CASES)
                # In batches no larger than a topic's, so that the same time limit is fair to them.
                sets += [
                    CaseSet(self._runner, cases[start : start + topic.cases], graded=True)
                    for start in range(0, len(cases), topic.cases)
                ]
        return sets
