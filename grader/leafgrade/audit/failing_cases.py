"""Finds where a file goes wrong, so that each complaint can come with an input."""

from collections.abc import Sequence

from leafgrade.authoring.evidence import Outcome
from leafgrade.grading.case_set import CaseSet
from leafgrade.grading.runner import Runner
from leafgrade.grading.tries import last_concessions, last_outcomes, run_tries
from leafgrade.runtime.student_code import StudentCode

LONGEST_VALUE = 200  # characters


def first_failed(runner: Runner, code: StudentCode, sets: Sequence[CaseSet]) -> CaseSet | None:
    """Stops at the first set that fails for good, as most wrong files fail an early one."""
    with runner.session(code) as session:
        replies = session.run([cases.batch for cases in sets])
        failed = (place for place, reply in enumerate(replies) if sets[place].failure(reply))
        first = next(failed, None)
    if first is None:
        return None
    if any(last_outcomes(run_tries(runner, code, {"first": sets[first]})).values()):
        return sets[first]
    return first_failed(runner, code, sets[first + 1 :])


def failing_input(runner: Runner, code: StudentCode, cases: CaseSet) -> str:
    """The smallest of the cases that the file fails, and what it gives there."""
    made = run_tries(runner, code, {"only": cases})
    with runner.session(code, last_concessions(made, "only")) as session:
        outcomes = cases.outcomes(cases.observe(session))
    failed = [place for place, outcome in enumerate(outcomes) if outcome.failed]
    if not failed:
        return f"it fails only on all the cases together, of which one is {cases.cases[0].brief}"
    place = min(failed, key=lambda place: cases.cases[place].size)
    return failure_text(cases, place, outcomes[place])


def failure_text(cases: CaseSet, place: int, outcome: Outcome) -> str:
    call = cases.cases[place].brief
    if outcome.crash:
        is_an_error = outcome.crash.verdict == "error"
        return f"{call} {f'raises {outcome.crash.message}' if is_an_error else 'hits a limit'}"
    (name, expected, got), *_ = cases.markings[place].differences(outcome.got, outcome.expected)
    part = "" if name == "result" else f"{name} "
    return f"{call} gives {part}{_in_one_line(got)}, and not {_in_one_line(expected)}"


def _in_one_line(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= LONGEST_VALUE else f"{text[:LONGEST_VALUE]}..."
