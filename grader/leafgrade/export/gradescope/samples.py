"""Runs the tests of SampleTest.py in the sandbox."""

from typing import NamedTuple

from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.judge.runner import Runner
from leafgrade.model import Rules
from leafgrade.reports.feedback import example_text
from leafgrade.sandbox.confinement import Confinement
from leafgrade.student_kit.samples import sample_tests


class Sample(NamedTuple):
    name: str
    failure: str  # empty if it passed


def run_samples(lab: LoadedLab, rules: Rules, how: Confinement, source: bytes) -> list[Sample]:
    samples = []
    with Runner(lab, rules, how) as runner:
        tests = sample_tests(runner)
        with runner.session(source) as session:
            skip = "Not run, as the file does not load." if session.load().failure else ""
            for number, test in enumerate(tests, 1):
                failure = skip
                outcomes = [] if skip else test.cases.outcomes(test.cases.observe(session))
                for place, outcome in enumerate(outcomes):
                    if not outcome.passed:
                        example = example_text(test.cases.shown(place, outcome), source)
                        failure = f"{example}\n\nHint: {test.hints[place]}"
                        break
                if any(o.crash and o.crash.verdict == "out-of-time" for o in outcomes):
                    # Gradescope's own time limit would take the marks that the file has earned.
                    skip = "Not run, as an earlier sample ran out of time."
                samples.append(Sample(f"Sample {number}: {test.name}", failure))
    return samples
