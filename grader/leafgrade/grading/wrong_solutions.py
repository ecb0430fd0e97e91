"""What the lab's own wrong solutions do, found the first time that it matters."""

from functools import partial
from typing import Any

from leafgrade.authoring.evidence import Outcome
from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.grading.case_set import CaseSet
from leafgrade.grading.runner import Runner
from leafgrade.runtime.comparison import Tolerance, agrees
from leafgrade.runtime.student_code import StudentCode


class WrongSolution:
    def __init__(self, source: str) -> None:
        self._source = source
        self._outcomes: dict[CaseSet, list[Outcome]] = {}

    def outcomes(self, runner: Runner, *case_sets: CaseSet) -> list[list[Outcome]]:
        if new := [cases for cases in case_sets if cases not in self._outcomes]:
            with runner.session(StudentCode.of(self._source.encode())) as session:
                for cases in new:
                    self._outcomes[cases] = cases.outcomes(cases.observe(session))
        return [self._outcomes[cases] for cases in case_sets]


class WrongSolutions:
    """Each is kept, with what it did, for all the files of a class."""

    def __init__(self, lab: LoadedLab) -> None:
        self._lab = lab
        self._known: dict[str | tuple[str, ...], WrongSolution] = {}

    def with_mistake(self, mistake: str) -> WrongSolution:
        if mistake not in self._known:
            self._known[mistake] = WrongSolution(self._lab.with_mistake(mistake))
        return self._known[mistake]

    def without(self, parts: tuple[str, ...]) -> WrongSolution:
        if parts not in self._known:
            self._known[parts] = WrongSolution(self._lab.places.left_blank(parts))
        return self._known[parts]


def is_alike(got: Any, wrong: Any, tolerance: Tolerance) -> bool:
    return agrees(got, wrong, tolerance) or repr(got) == repr(wrong)  # the text matches NaN


def same_failure(mine: Outcome, theirs: Outcome, tolerance: Tolerance) -> bool:
    """Whether a file goes wrong on a case just as a wrong solution does."""
    alike = partial(is_alike, tolerance=tolerance)
    if not (mine.failed and theirs.failed):
        return False
    if mine.crash or theirs.crash:
        return bool(mine.crash and theirs.crash and mine.crash.message == theirs.crash.message)
    got, wrong, right = mine.got, theirs.got, theirs.expected
    try:
        if type(wrong) is dict and type(right) is dict:
            # Only the parts that this mistake spoils: another may have spoilt the rest.
            spoilt = [key for key in wrong if not alike(wrong[key], right.get(key))]
            return bool(spoilt) and all(alike(got[key], wrong[key]) for key in spoilt)
        return alike(got, wrong)
    except (TypeError, LookupError, RecursionError):  # `got` can be any data at all
        return False
