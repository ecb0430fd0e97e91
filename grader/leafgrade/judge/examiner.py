"""Takes one file from its bytes to its `Result`."""

from leafgrade.judge.answers import answer
from leafgrade.judge.case_set import CaseSet
from leafgrade.judge.feedback import Feedback
from leafgrade.judge.runner import Runner
from leafgrade.judge.tries import (
    Attempt,
    attempts,
    errors_behind_lost_topics,
    last_concessions,
    last_outcomes,
)
from leafgrade.judge.versions import version_needed
from leafgrade.model import FailingExample, Result, Verdict
from leafgrade.runtime import advisories
from leafgrade.runtime.second_tries import line_of


class Examiner:
    """Holds a lab's answers for one seed. Many runners can share it."""

    def __init__(self, runner: Runner, seed: int | None = None) -> None:
        hidden = runner.lab.hidden_cases(runner.rules.seed if seed is None else seed).items()
        self.topics = {name: CaseSet(runner, cases, graded=True) for name, cases in hidden}
        self._feedback = Feedback(runner)
        answer(runner, [self._feedback.examples, *self.topics.values()])

    def result(self, runner: Runner, source: bytes) -> Result:
        if other := runner.lab.other_lab_of(source):
            return Result(other_lab=other, confined=runner.confined)
        made = attempts(runner, source, self.topics, self._feedback)
        outcomes = last_outcomes(made)
        needed = version_needed(source, errors_behind_lost_topics(made))
        loaded = [attempt for attempt in made if not attempt.loaded.failure]
        if not loaded:
            failure = made[-1].loaded.failure
            return Result(load_failure=failure, version_needed=needed, confined=runner.confined)
        # Feedback comes from the try that did best on the examples, as do the verdicts' words.
        best = max(loaded, key=_standing) if runner.keeps_children_apart else loaded[0]
        verdicts: dict[str, Verdict] = {
            topic: (best.crashes.get(topic) or crash).verdict if crash else "passed"
            for topic, crash in outcomes.items()
        }
        lost = [topic for topic, crash in outcomes.items() if crash]
        findings = self._feedback.findings(runner, best.examples, lost_marks=bool(lost))
        notes = [*best.loaded.advisories, *_concession_notes(made[0], best, source)]
        return Result(
            verdicts,
            causes=findings.causes,
            example=findings.example
            or self._feedback.search(runner, source, best.concessions, lost),
            advisories=(*notes, *findings.advisories),
            wrong_outputs=findings.wrong_outputs,
            confined=runner.confined,
            version_needed=needed,
        )

    def graded_failure(self, runner: Runner, source: bytes, topic: str) -> FailingExample | None:
        """The hidden case that fails. It is for staff: it must never enter a `Result`."""
        made = attempts(runner, source, {topic: self.topics[topic]})
        with runner.session(source, last_concessions(made, topic)) as session:
            return self.topics[topic].first_failure(session)


def _standing(attempt: Attempt) -> tuple[int, int]:
    examples = attempt.examples
    return sum(outcome.passed for outcome in examples.outcomes), -len(examples.crashes)


def _concession_notes(first: Attempt, best: Attempt, source: bytes) -> list[str]:
    """They point at a line where an example crashed at first, and no longer does."""
    if best is first:
        return []
    still = best.examples.crashes
    mended = (crash for crash in first.examples.crashes if crash not in still)
    crash = first.loaded.failure or next(mended, None)
    line = crash.line if crash else None
    return advisories.for_concessions(best.concessions, line, line_of(source, line))
