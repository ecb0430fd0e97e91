"""A lab's sample tests: the author's numbered ones, then one for each graded topic."""

import json
import re
from typing import Any, NamedTuple

from leafgrade.authoring.case import Case
from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.judge.answers import answer, with_floats
from leafgrade.judge.case_set import CaseSet
from leafgrade.judge.runner import Runner
from leafgrade.selfcheck.arguments import defined_names
from leafgrade.selfcheck.comparison import judge_of

GIVEN_CODE = "Given code"


class SampleTest(NamedTuple):
    name: str
    cases: CaseSet
    hints: list[str]


def sample_tests(runner: Runner) -> list[SampleTest]:
    tests = [
        SampleTest(name, CaseSet(runner, [case for case, _ in cases]), [hint for _, hint in cases])
        for name, cases in _planned(runner.lab)
        if cases
    ]
    answer(runner, [test.cases for test in tests])
    return tests


def _planned(lab: LoadedLab) -> list[tuple[str, list[tuple[Case, str]]]]:
    plan = [(name, [(case, hint)]) for name, case, hint in lab.declared.first_samples]
    for name, topic in lab.declared.topics.items():
        rule = topic.info.rule
        cases = [(e.case, e.hint or rule) for e in lab.examples if e.topic == name]
        cases += [(case, rule) for case in lab.public_cases(name, "sample", topic.cases, False)]
        plan.append((topic.info.title, cases))
    given = [(note.case, note.text) for note in lab.declared.advisories if note.given]
    return [*plan, (GIVEN_CODE, given)]


def cases_json(lab: LoadedLab, tests: list[SampleTest]) -> str:
    """The data that SampleTest.py reads, a case to a line."""
    data = {
        "needs": lab.needs,
        "defines": sorted(defined_names(lab.info.skeleton)),
        "given": lab.declared.given,
        "packages": lab.declared.packages,
        "tolerance": lab.info.rules.tolerance,
        "cpu_seconds": lab.info.rules.cpu_seconds,
        "tests": [{"name": test.name, "cases": _cases(lab, test)} for test in tests],
    }
    return re.sub(r' ?(\{"(?:name|probe)": "|"tests")', r"\n\1", json.dumps(data)) + "\n"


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
