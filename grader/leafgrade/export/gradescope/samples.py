"""Runs the tests of SampleTest.py in the sandbox."""

from typing import NamedTuple

from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.judge.runner import Runner
from leafgrade.judge.tries import attempts, last_outcomes
from leafgrade.model import Rules
from leafgrade.reports.feedback import example_text
from leafgrade.sandbox.confinement import Confinement
from leafgrade.sandbox.session import Session
from leafgrade.student_kit.samples import SampleTest, sample_tests


class Sample(NamedTuple):
    name: str
    failure: str  # empty if it passed


def run_samples(lab: LoadedLab, rules: Rules, how: Confinement, source: bytes) -> list[Sample]:
    samples = []
    with Runner(lab, rules, how) as runner:
        tests = sample_tests(runner)
        skip = ""
        for number, test in enumerate(tests, 1):
            failure = skip
            if not skip:
                made = attempts(runner, source, {test.name: test.cases})
                crash = last_outcomes(made)[test.name]
                if all(attempt.loaded.failure for attempt in made):
                    failure = skip = "Not run, as the file does not load."
                elif crash:
                    with runner.session(source, made[-1].concessions) as session:
                        failure = _first_failure(session, test, source)
                    if crash.verdict == "out-of-time":
                        # Gradescope's own time limit would take the marks that the file has earned.
                        skip = "Not run, as an earlier sample ran out of time."
            samples.append(Sample(f"Sample {number}: {test.name}", failure))
    return samples


def _first_failure(session: Session, test: SampleTest, source: bytes) -> str:
    for place, outcome in enumerate(test.cases.outcomes(test.cases.observe(session))):
        if not outcome.passed:
            example = example_text(test.cases.shown(place, outcome), source)
            return f"{example}\n\nHint: {test.hints[place]}"
    return "It failed once, and passed when it was run again."
