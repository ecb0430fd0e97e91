"""Lets Hypothesis drive a topic's case maker. It finds and shrinks examples, never marks."""

import contextlib
import tempfile
from collections.abc import Callable, Iterator, Sequence

from hypothesis import HealthCheck, Phase, find, settings
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import HypothesisException

from leafgrade.authoring.case import Case
from leafgrade.authoring.draw import Draw
from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.grading.answers import answer_in, reference_session
from leafgrade.grading.case_set import CaseSet
from leafgrade.grading.runner import Runner
from leafgrade.model import FailingExample
from leafgrade.sandbox.session import Session

MOST_SHRINKS = 150


class _Enough(BaseException):
    """Ends a search. Hypothesis lets only a BaseException through."""


def _search(lab: LoadedLab, topic: str, fails: Callable[[Case], bool], tries: int) -> None:
    @st.composite
    def cases(draw: st.DrawFn) -> Case:
        turn = draw(st.integers(0, lab.declared.topics[topic].cases - 1))
        whole = not draw(st.booleans())
        return lab.make_case(
            topic, Draw(lambda low, high: draw(st.integers(low, high)), turn, whole)
        )

    chosen = settings(
        max_examples=tries,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate, Phase.shrink],
        suppress_health_check=list(HealthCheck),
    )
    with _no_files_left(), contextlib.suppress(HypothesisException, _Enough):
        find(cases(), fails, settings=chosen)


@contextlib.contextmanager
def _no_files_left() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as home:
        set_hypothesis_home_dir(home)
        try:
            yield
        finally:
            set_hypothesis_home_dir(None)


def varied_cases(lab: LoadedLab, topic: str, count: int) -> list[Case]:
    cases: dict[tuple[str, str], Case] = {}

    def keep(case: Case) -> bool:
        cases[case.identity] = case
        return False

    _search(lab, topic, keep, count)
    return list(cases.values())


def smallest_failure(
    spare: Runner, student: Session, topics: Sequence[str], tries: int
) -> FailingExample | None:
    """In the first topic that has one. `spare` runs the reference beside the student's session."""
    lab = spare.lab
    searchable = (t for t in topics if not (lab.is_all_secret(t) or lab.declared.topics[t].measure))
    failures: list[FailingExample] = []
    with reference_session(spare) as reference:

        def fails(case: Case) -> bool:
            one = CaseSet(spare, [case])
            answer_in(reference, spare, [one])
            failure = None if lab.is_hidden(case) else one.first_failure(student)
            if failure:
                failures.append(failure)
                slow = failure.crash and failure.crash.verdict != "error"
                if slow or len(failures) == MOST_SHRINKS:
                    raise _Enough
            return failure is not None

        for topic in searchable:
            _search(lab, topic, fails, tries)
            if failures:
                break
    return min(failures, key=lambda failure: (failure.size, len(failure.script)), default=None)
