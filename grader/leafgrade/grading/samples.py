"""A lab's sample tests: the author's numbered ones, then one for each graded topic."""

import json
import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from leafgrade.authoring.case import Case
from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.course.skeleton import skeleton_for_loader, skeleton_of
from leafgrade.grading.answers import answer, with_floats
from leafgrade.grading.case_set import CaseSet
from leafgrade.grading.runner import Runner
from leafgrade.grading.tries import last_outcomes, run_tries
from leafgrade.model import FailingExample
from leafgrade.runtime.data_files import fingerprint
from leafgrade.runtime.marking import Marking
from leafgrade.runtime.student_code import StudentCode
from leafgrade.sample_test.earlier_labs import attributes_defined

GIVEN_CODE = "Given code"


class SampleTest(NamedTuple):
    name: str
    points: float  # of the topic that it stands for, if any
    cases: CaseSet
    hints: list[str]


def sample_tests(runner: Runner) -> list[SampleTest]:
    tests = [
        SampleTest(
            name, points, CaseSet(runner, [case for case, _ in cases]), [hint for _, hint in cases]
        )
        for name, points, cases in _planned(runner.lab)
        if cases
    ]
    answer(runner, [test.cases for test in tests])
    return tests


def _planned(lab: LoadedLab) -> list[tuple[str, float, list[tuple[Case, str]]]]:
    plan = [(name, 0.0, [(case, hint)]) for name, case, hint in lab.first_samples]
    for name, topic in lab.declared.topics.items():
        rule = topic.hint
        cases = [(e.case, e.hint or rule) for e in lab.examples if e.topic == name]
        if not (topic.measure and cases):  # each of those can take the topic's whole time
            drawn = lab.public_cases(name, "sample", topic.cases, False)
            cases += [(case, rule) for case in drawn]
        plan.append((topic.info.title, topic.info.points, cases))
    given = [(note.case, note.text) for note in lab.advisories if note.given]
    return [*plan, (GIVEN_CODE, 0.0, given)]


def cases_json(lab: LoadedLab, tests: list[SampleTest]) -> str:
    """The data that SampleTest.py reads, a case to a line."""
    data = {
        "parts": lab.parts_by_lab[lab.info.name],
        "skeleton": lab.skeleton,
        "given": {name: _earlier_lab(reference) for name, reference in lab.given.items()},
        "allowed": lab.declared.allowed,
        "pip_names": {one.module: one.pip_name or one.module for one in lab.declared.installed},
        "data": {name: fingerprint(content) for name, content in lab.data.items()},
        "tolerance": [lab.info.rules.tolerance, lab.declared.relative_tolerance],
        "cpu_seconds": lab.info.rules.cpu_seconds,
        "memory_mb": lab.info.rules.memory_mb,
        "tests": [
            {
                "name": test.name,
                "points": test.points,
                "measure": test.cases.measure,
                "cases": _cases(test),
            }
            for test in tests
        ],
    }
    return re.sub(r' ?(\{"name": "|\{"call": |"tests")', r"\n\1", json.dumps(data)) + "\n"


def _earlier_lab(reference: str) -> dict[str, Any]:
    # Nothing is taken from the parts that students write: those are still secret.
    attributes = attributes_defined(skeleton_of(reference).encode())
    return {"skeleton": skeleton_for_loader(reference), "attributes": sorted(attributes)}


def _cases(test: SampleTest) -> list[dict[str, Any]]:
    cases = test.cases
    return [
        {
            "call": case.call,
            "inputs": case.inputs_text,
            "expected": _tidy(expected, marking) if marking.needs_expected else None,
            "hint": hint,
        }
        for case, marking, expected, hint in zip(
            cases.cases, cases.markings, cases.expected, test.hints, strict=True
        )
    ]


def _tidy(value: Any, marking: Marking) -> Any:
    """Drops the last digits, which differ between machines, unless the tolerance needs them."""
    tidy = with_floats(value, lambda number: float(f"{number:.12g}"))
    return tidy if marking.compares and marking.is_right(value, tidy) else value


class SampleResult(NamedTuple):
    name: str
    outcome: Literal["passed", "failed", "does-not-load", "skipped"]
    example: FailingExample | None = None
    hint: str = ""


def run_samples(runner: Runner, code: StudentCode) -> Iterator[SampleResult]:
    """The tests of SampleTest.py, in the sandbox."""
    tests = iter(sample_tests(runner))
    for test in tests:
        made = run_tries(runner, code, {test.name: test.cases})
        crash = last_outcomes(made)[test.name]
        if all(one_try.loaded.failure for one_try in made):
            yield from (SampleResult(each.name, "does-not-load") for each in [test, *tests])
        elif crash:
            with runner.session(code, made[-1].concessions) as session:
                outcomes = test.cases.outcomes(test.cases.observe(session))
            places = (place for place, outcome in enumerate(outcomes) if not outcome.passed)
            shown = ((test.cases.shown(p, outcomes[p]), test.hints[p]) for p in places)
            yield SampleResult(test.name, "failed", *next(shown, (None, "")))
            if crash.verdict == "out-of-time":
                # Gradescope's own time limit would take the marks that the file has earned.
                yield from (SampleResult(each.name, "skipped") for each in tests)
        else:
            yield SampleResult(test.name, "passed")
