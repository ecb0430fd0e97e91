"""Takes a submission from its code to its `Result`."""

from msgspec.structs import replace

from leafgrade.grading.answers import answer
from leafgrade.grading.case_set import CaseSet
from leafgrade.grading.examples import Examples
from leafgrade.grading.graded_errors import with_graded_errors
from leafgrade.grading.runner import Runner
from leafgrade.grading.tries import (
    TryResult,
    best_figures,
    errors_behind_lost_topics,
    last_concessions,
    last_outcomes,
    run_tries,
)
from leafgrade.grading.versions import version_needed
from leafgrade.model import FailingExample, Result, Verdict
from leafgrade.runtime import advisories
from leafgrade.runtime.student_code import StudentCode


class Examiner:
    """Holds a lab's answers for one seed. Many runners can share it."""

    def __init__(self, runner: Runner, seed: int | None = None) -> None:
        hidden = runner.lab.hidden_cases(runner.rules.seed if seed is None else seed).items()
        self.topics = {name: CaseSet(runner, cases, graded=True) for name, cases in hidden}
        self._examples = Examples(runner, self.topics)
        answer(runner, [self._examples.cases, *self.topics.values()])

    def result(self, runner: Runner, code: StudentCode) -> Result:
        if other := runner.lab.other_lab_of(code.text):
            return Result(other_lab=other, sandbox=runner.sandbox)
        made = run_tries(runner, code, self.topics, self._examples)
        outcomes = last_outcomes(made)
        needed, versions = version_needed(code, errors_behind_lost_topics(made), runner.sandbox)
        result = Result(sandbox=runner.sandbox, version_needed=needed, versions=versions)
        loaded = [one_try for one_try in made if not one_try.loaded.failure]
        if not loaded:
            failure = made[-1].loaded.failure
            return replace(result, load_failure=failure)
        # Feedback comes from the try that did best on the examples, as do the verdicts' words.
        best = max(loaded, key=_examples_passed) if runner.keeps_children_apart else loaded[0]
        verdicts: dict[str, Verdict] = {
            topic: (best.crashes.get(topic) or crash).verdict if crash else "passed"
            for topic, crash in outcomes.items()
        }
        figures = best_figures(made)
        verdicts.update((topic, "wrong") for topic, figure in figures.items() if figure.share < 1)
        diagnosis = self._examples.diagnosis(
            runner, code, best.concessions, best.examples, verdicts, figures
        )
        notes = [*best.loaded.advisories, *_concession_notes(made[0], best, code)]
        if any(outcomes.values()):
            notes += advisories.for_shared_defaults(code)
        return replace(
            result,
            verdicts=verdicts,
            figures=figures,
            causes=diagnosis.causes,
            example=diagnosis.example,
            symptoms=with_graded_errors(diagnosis, outcomes, code),
            advisories=(*notes, *diagnosis.advisories),
            wrong_outputs=diagnosis.wrong_outputs,
        )

    def mistakes(self, runner: Runner, code: StudentCode) -> dict[str, str]:
        """The known mistakes that a file shows, each with its example. It is not graded."""
        with runner.session(code) as session:
            if session.load().failure:
                return {}
            run = self._examples.run(runner, session)
        return self._examples.read(runner, code, run).mistakes

    def graded_failure(
        self, runner: Runner, code: StudentCode, topic: str
    ) -> FailingExample | None:
        """The hidden case that fails. It is for staff: it must never enter a `Result`."""
        made = run_tries(runner, code, {topic: self.topics[topic]})
        with runner.session(code, last_concessions(made, topic)) as session:
            return self.topics[topic].first_failure(session)


def _examples_passed(one_try: TryResult) -> tuple[int, int]:
    examples = one_try.examples
    return sum(outcome.passed for outcome in examples.outcomes), -len(examples.crashes)


def _concession_notes(first: TryResult, best: TryResult, code: StudentCode) -> list[str]:
    """They point at a line where an example crashed at first, and no longer does."""
    if best is first:
        return []
    still = best.examples.crashes
    mended = (crash for crash in first.examples.crashes if crash not in still)
    crash = first.loaded.failure or next(mended, None)
    line = crash.line if crash else None
    return advisories.for_concessions(best.concessions, line, code)
