"""Further cases, for a file that keeps its marks on some seed."""

from leafgrade.grading.answers import answer
from leafgrade.grading.case_set import CaseSet
from leafgrade.grading.hypothesis_search import varied_cases
from leafgrade.grading.runner import Runner

SEARCHED_CASES = 60  # for each topic


def searched_cases(runner: Runner) -> list[CaseSet]:
    """Found with Hypothesis, and answered. The runner must be idle."""
    sets = []
    for name, topic in runner.lab.declared.topics.items():
        if not (topic.is_fixed or topic.measure):
            cases = varied_cases(runner.lab, name, SEARCHED_CASES)
            # In batches no larger than a topic's, so that the same time limit is fair to them.
            sets += [
                CaseSet(runner, cases[start : start + topic.cases], graded=True)
                for start in range(0, len(cases), topic.cases)
            ]
    answer(runner, sets)
    return sets
