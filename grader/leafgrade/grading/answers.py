"""Expected values come from running the same probes on the reference. No one types them."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import msgspec

from leafgrade.authoring.case import Case
from leafgrade.course.author_errors import blaming
from leafgrade.course.lab_files import LabFiles
from leafgrade.errors import UserError
from leafgrade.grading.case_set import CaseSet
from leafgrade.grading.runner import Runner
from leafgrade.model import Crash
from leafgrade.runtime.calls import has_wrong_type
from leafgrade.runtime.comparison import shown
from leafgrade.runtime.second_tries import FILE_ERRORS, SCRATCH_CODE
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
            case = case_set.cases[place]
            in_a_probe = not crash.line and case.call.positional is None
            path = files.probes if in_a_probe else files.reference
            advice = f". Code can open only the files in {files.data}, as data/NAME"
            raise UserError(
                f"{path}: {case.brief} fails on the reference: {_told(crash)}"
                + (advice if FILE_ERRORS.match(crash.message) else "")
            )
        truths = zip(case_set.cases, reply.values, strict=True)
        case_set.expected = [own if case.truth is None else case.truth for case, own in truths]
        for place, own in enumerate(reply.values):
            _check_answer(case_set, place, own, runner.lab.files)


def _check_answer(case_set: CaseSet, place: int, own: Any, files: LabFiles) -> None:
    """The reference's own answer must be one that can be marked, and marked right."""
    case, marking, expected = (
        case_set.cases[place],
        case_set.markings[place],
        case_set.expected[place],
    )
    path = files.probes if case.call.positional is None else files.reference
    unusable = (text for text in _strings(own) if text.endswith(" object>") or has_wrong_type(text))
    # A copy, as Python takes a list for equal to itself even if it holds NaN.
    own = msgspec.msgpack.decode(msgspec.msgpack.encode(own))
    if opaque := next(unusable, None):
        own, why = opaque, "Return numbers, strings, lists, dicts or arrays, of the required type"
    elif marking.compares:
        if marking.is_right(own, expected):
            return
        why = "No answer can be NaN" if case.truth is None else f"It must be {shown(expected)}"
    else:
        with blaming(files.probes, files.course):
            said = marking.apply(own, expected)
        figure = marking.figure(own, expected) if case.measure else None
        if (figure is not None and math.isfinite(figure)) or (said is None and not case.measure):
            return
        name = case.measure.name if case.measure else f"judge_{case.probe}"
        due = "a number" if case.measure else "None for a right answer"
        path, why = files.probes, f"{name} returns {said!r} for it, and must return {due}"
    raise UserError(
        f"{path}: on the reference, {case.brief} gives {shown(own)}, which cannot be marked "
        f"right. {why}."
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
