"""Runs slips in `modules` and `conv` through `grade` and through SampleTest.py."""

import re
from typing import NamedTuple

from at_home import sample_test, topics_by_verdict, topics_earned
from submissions import graded

from leafgrade.audit.mutants import mutants_of
from leafgrade.course.skeleton import BEGIN, END, student_parts
from leafgrade.course.solutions import edited
from leafgrade.grading.runner import Runner
from leafgrade.grading.samples import GIVEN_CODE, sample_tests
from leafgrade.runtime.student_code import StudentCode
from leafgrade.sandbox.choice import SandboxChoice

GIVEN = "given"  # stands among the ids of topics for the check of the given code


class Failures(NamedTuple):
    graded: set[str]
    at_home: set[str]


def failures_of(leafgrade, handouts, lab, folder, slips):
    """A function from a slip's name to what it fails. `slips` maps names to (topics, edits)."""
    sources = {name: edited(lab.reference, edits) for name, (_, edits) in slips.items()}
    rows = graded(leafgrade, folder, sources, "--lab", lab.info.name)

    def failures(name):
        lost = set(lab.declared.topics) - topics_earned(rows[name])
        if "The given code" in rows[name]["feedback"]:
            lost.add(GIVEN)
        home = folder / f"home-{list(slips).index(name)}"
        said = sample_test(handouts(lab.info.name), home, sources[name])
        _, failed = topics_by_verdict(lab, said)
        return Failures(lost, failed | {GIVEN} if f"{GIVEN_CODE} FAILED" in said else failed)

    return failures


def given_code_passes(lab, sources):
    """The names of the `sources` in which the check of the given code finds nothing."""
    with Runner(lab, lab.info.rules, SandboxChoice.for_own_files().sandbox(())) as runner:
        (cases,) = [test.cases for test in sample_tests(runner) if test.name == GIVEN_CODE]

        def passes(source):
            with runner.session(StudentCode.of(source.encode())) as session:
                loaded = not session.load().failure
                return loaded and not cases.failure(cases.observe(session))

        return {name for name, source in sources.items() if passes(source)}


def given_code_mutants(lab):
    """The audit's small changes, made outside the student's parts instead of inside them."""
    own = {number for part in student_parts(lab.reference) for number in part}
    unmarked = lab.reference.replace(BEGIN, "#").replace(END, "#")
    mutants = {}
    for change, source, _ in mutants_of(f"{BEGIN}\n{unmarked}{END}\n"):
        line, what = re.fullmatch(r"line (\d+), column \d+: (.*)", change, re.DOTALL).groups()
        if int(line) - 1 not in own:
            mutants[int(line) - 1, what] = source
    return mutants
