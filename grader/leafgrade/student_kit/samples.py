"""A lab's sample tests: the author's numbered ones, then one for each graded topic."""

import json
import re
from typing import Any, NamedTuple

from leafgrade.authoring.case import Case
from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.course.skeleton import skeleton_for_loader, skeleton_of
from leafgrade.judge.answers import answer, with_floats
from leafgrade.judge.case_set import CaseSet
from leafgrade.judge.runner import Runner
from leafgrade.runtime.comparison import judge_of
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
    plan = [(name, 0.0, [(case, hint)]) for name, case, hint in lab.declared.first_samples]
    for name, topic in lab.declared.topics.items():
        rule = topic.info.rule
        cases = [(e.case, e.hint or rule) for e in lab.examples if e.topic == name]
        cases += [(case, rule) for case in lab.public_cases(name, "sample", topic.cases, False)]
        plan.append((topic.info.title, topic.info.points, cases))
    given = [(note.case, note.text) for note in lab.declared.advisories if note.given]
    return [*plan, (GIVEN_CODE, 0.0, given)]


def cases_json(lab: LoadedLab, tests: list[SampleTest]) -> str:
    """The data that SampleTest.py reads, a case to a line."""
    data = {
        "parts": lab.parts_by_lab[lab.info.name],
        "skeleton": lab.skeleton,
        "given": {name: _earlier_lab(reference) for name, reference in lab.given.items()},
        "packages": lab.declared.packages,
        "tolerance": lab.info.rules.tolerance,
        "cpu_seconds": lab.info.rules.cpu_seconds,
        "memory_mb": lab.info.rules.memory_mb,
        "tests": [
            {"name": test.name, "points": test.points, "cases": _cases(lab, test)} for test in tests
        ],
    }
    return re.sub(r' ?(\{"(?:name|probe)": "|"tests")', r"\n\1", json.dumps(data)) + "\n"


def _earlier_lab(reference: str) -> dict[str, Any]:
    # Nothing is taken from the parts that students write: those are still secret.
    attributes = attributes_defined(skeleton_of(reference).encode())
    return {"skeleton": skeleton_for_loader(reference), "attributes": sorted(attributes)}


def _cases(lab: LoadedLab, test: SampleTest) -> list[dict[str, Any]]:
    return [
        {
            "probe": case.probe,
            "inputs": case.inputs_text,
            "expected": None if judge_of(lab.probes.module, case.probe) else _tidy(expected),
            "hint": hint,
        }
        for case, expected, hint in zip(
            test.cases.cases, test.cases.expected, test.hints, strict=True
        )
    ]


def _tidy(value: Any) -> Any:
    """Drops the last digits, which differ between machines."""
    return with_floats(value, lambda number: float(f"{number:.12g}"))
