"""Everything a student is told beyond the verdicts. It draws on ungraded cases only."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.msgpack import encode

from leafgrade.authoring.evidence import Evidence, Outcome
from leafgrade.grading.answers import answered
from leafgrade.grading.case_set import CaseSet
from leafgrade.grading.diagnosis import Diagnoser, by_root_cause
from leafgrade.grading.runner import Runner
from leafgrade.model import Cause, Crash, FailingExample
from leafgrade.runtime.advisories import PRINTS
from leafgrade.runtime.second_tries import Concessions
from leafgrade.runtime.student_code import StudentCode
from leafgrade.sandbox.session import Session

SEARCHED_TOPICS = 2
SEARCHED_CASES = 40


class ExampleRun(NamedTuple):
    outcomes: list[Outcome]
    failed_topics: set[str]
    printed: bool

    @property
    def crashes(self) -> list[Crash]:
        return [outcome.crash for outcome in self.outcomes if outcome.crash]


class Diagnosis(NamedTuple):
    advisories: list[str]
    causes: tuple[Cause, ...] = ()
    example: FailingExample | None = None
    wrong_outputs: str = ""


class Examples:
    def __init__(self, runner: Runner) -> None:
        examples = runner.lab.examples
        self._advisories = runner.lab.declared.advisories
        cases = [example.case for example in examples] + [note.case for note in self._advisories]
        self.cases = CaseSet(runner, cases)
        self._places = {example.name: place for place, example in enumerate(examples)}
        self._topics = [example.topic for example in examples]
        self._graded = [example.name for example in examples if example.topic]
        self._diagnoser = Diagnoser(self.cases, self._places)
        self._mistakes: dict[bytes, dict[str, str]] = {}
        self._further: dict[tuple[str, bool], CaseSet] = {}

    def run(self, session: Session) -> ExampleRun:
        reply = self.cases.observe(session)
        outcomes = self.cases.outcomes(reply)
        failed = (topic for topic, outcome in zip(self._topics, outcomes) if outcome.failed)
        return ExampleRun(outcomes, set(filter(None, failed)), reply.printed)

    def diagnosis(self, runner: Runner, run: ExampleRun, lost_marks: bool) -> Diagnosis:
        """A file with full marks is never given a cause."""
        outcomes = run.outcomes
        noted = zip(self._advisories, outcomes[len(self._places) :], strict=True)
        # Where marks are lost, most advisories fail only because of that same mistake.
        due = (note for note, outcome in noted if outcome.failed and (note.given or not lost_marks))
        advisories = list(dict.fromkeys(note.text for note in due))
        if run.printed:
            advisories.append(PRINTS)
        evidence = Evidence(dict(zip(self._places, outcomes)), self._graded, runner.rules.tolerance)
        if not lost_marks or not evidence.failures:
            return Diagnosis(advisories)

        def shown(name: str) -> FailingExample:
            return self.cases.shown(self._places[name], evidence[name])

        failed = [self._places[name] for name in evidence.failures]
        # Many files fail in exactly the same way, and the signs need be read only once for them.
        seen = hashlib.sha256(encode([(o.got, o.crash, o.failed) for o in outcomes])).digest()
        if seen not in self._mistakes:
            self._mistakes[seen] = self._diagnoser.mistakes(runner, evidence)
        found = self._mistakes[seen]
        roots = by_root_cause(found, runner.lab.declared.mistakes)
        wrong = encode([(place, outcomes[place].got) for place in failed])
        return Diagnosis(
            advisories,
            tuple(Cause(root, tuple(later), shown(found[root])) for root, later in roots.items()),
            shown(evidence.failures[0]),
            hashlib.sha256(wrong).hexdigest()[:16],
        )

    def search(
        self, runner: Runner, code: StudentCode, concessions: Concessions, topics: Sequence[str]
    ) -> FailingExample | None:
        """Try further ungraded cases, whole numbers first, in children that saw no hidden one."""
        if not runner.keeps_children_apart:
            return None
        for whole in (True, False):
            for topic in topics[:SEARCHED_TOPICS]:
                if (topic, whole) not in self._further:
                    cases = runner.lab.public_cases(topic, "search", SEARCHED_CASES, whole)
                    self._further[topic, whole] = answered(runner, cases)
                with runner.session(code, concessions) as session:
                    if example := self._further[topic, whole].first_failure(session):
                        return example
        return None
