"""Expected values come from running the same probes on the reference. No one types them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import msgspec

from leafgrade.authoring.case import Case
from leafgrade.errors import UserError
from leafgrade.grading.case_set import CaseSet
from leafgrade.grading.runner import Runner
from leafgrade.model import Crash
from leafgrade.runtime.comparison import shown
from leafgrade.runtime.second_tries import SCRATCH_CODE
from leafgrade.runtime.student_code import StudentCode
from leafgrade.sandbox.session import Session

REFERENCE_SECONDS = 30  # a TA's tight limit is for students; it must not break the answers


def answered(runner: Runner, cases: Sequence[Case]) -> CaseSet:
    case_set = CaseSet(runner, cases)
    answer(runner, [case_set])
    return case_set


def answer(runner: Runner, case_sets: Sequence[CaseSet]) -> None:
    with reference_session(runner) as session:
        answer_in(session, runner, case_sets)


@contextmanager
def reference_session(runner: Runner) -> Iterator[Session]:
    """A child that runs the reference and nothing else."""
    reference = StudentCode.of(runner.lab.reference.encode())
    with runner.session(reference, frozenset({SCRATCH_CODE})) as session:
        session.seconds = REFERENCE_SECONDS
        loaded = session.load()
        if loaded.failure or loaded.advisories:
            problem = _told(loaded.failure) if loaded.failure else loaded.advisories[0]
            raise UserError(f"{runner.lab.files.reference} does not load: {problem}")
        yield session


def answer_in(session: Session, runner: Runner, case_sets: Sequence[CaseSet]) -> None:
    files = runner.lab.files
    replies = session.run([case_set.batch for case_set in case_sets])
    for case_set, reply in zip(case_sets, replies, strict=True):
        for place, crash in reply.crashes.items():
            path, probe = (
                files.reference if crash.line else files.probes,
                case_set.cases[place].probe,
            )
            raise UserError(f"{path}: the probe {probe} fails on the reference: {_told(crash)}")
        case_set.expected = reply.values
        for place, right in enumerate(reply.values):
            _check_answer(case_set, place, right, runner)


def _check_answer(case_set: CaseSet, place: int, right: Any, runner: Runner) -> None:
    opaque = next((text for text in _strings(right) if text.endswith(" object>")), None)
    # Compared with a copy: Python takes a list for equal to itself even if it holds NaN.
    if opaque or not case_set.is_right(
        place, msgspec.msgpack.decode(msgspec.msgpack.encode(right))
    ):
        case = case_set.cases[place]
        raise UserError(
            f"{runner.lab.files.probes}: on the reference, {case.probe} gives "
            f"{opaque or shown(right)}, which cannot be marked right. Return numbers (not NaN), "
            f"strings, lists, dicts or arrays, and check any judge_{case.probe}."
        )


def with_floats(value: Any, change: Callable[[float], float]) -> Any:
    if isinstance(value, dict):
        return {key: with_floats(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [with_floats(item, change) for item in value]
    return change(value) if isinstance(value, float) else value


def _strings(value: Any) -> Iterator[str]:
    if type(value) is str:
        yield value
    elif type(value) in (list, dict):
        for item in value.values() if type(value) is dict else value:
            if type(item) is not float:
                yield from _strings(item)


def _told(crash: Crash) -> str:
    return f"line {crash.line}: {crash.message}" if crash.line else crash.message
