"""Everything a student is told beyond the verdicts. It draws on ungraded cases only."""

import hashlib
from collections.abc import Collection, Mapping
from typing import NamedTuple

from msgspec.msgpack import encode

from leafgrade.authoring.evidence import Evidence, Outcome
from leafgrade.grading.case_set import CaseSet
from leafgrade.grading.diagnosis import Diagnoser
from leafgrade.grading.further_cases import FurtherCases
from leafgrade.grading.lost_topics import LostTopics, Reading
from leafgrade.grading.runner import Runner
from leafgrade.grading.unwritten import Unwritten
from leafgrade.grading.wrong_solutions import WrongSolutions
from leafgrade.model import Cause, Crash, FailingExample, Symptom, Verdict
from leafgrade.runtime.advisories import PRINTS
from leafgrade.runtime.second_tries import Concessions
from leafgrade.runtime.student_code import StudentCode
from leafgrade.sandbox.replies import Reply
from leafgrade.sandbox.session import Session


class ExampleRun(NamedTuple):
    outcomes: list[Outcome]
    failed_topics: set[str]
    printed: bool
    further: dict[str, Reply]  # by topic, for the cases that confirm a mistake

    @property
    def crashes(self) -> list[Crash]:
        return [outcome.crash for outcome in self.outcomes if outcome.crash]


class Diagnosis(NamedTuple):
    advisories: list[str]
    causes: tuple[Cause, ...] = ()
    symptoms: tuple[Symptom, ...] = ()
    example: FailingExample | None = None
    wrong_outputs: str = ""


class Examples:
    def __init__(self, runner: Runner, graded: Mapping[str, CaseSet]) -> None:
        """Only the lab's own wrong solutions are run on the `graded` cases here."""
        examples = runner.lab.examples
        self._advisories = runner.lab.advisories
        cases = [example.case for example in examples] + [note.case for note in self._advisories]
        self.cases = CaseSet(runner, cases)
        self._graded = graded
        self._names = [example.name for example in examples]
        self._topics = {example.name: example.topic for example in examples if example.topic}
        self._unwritten = Unwritten(runner.lab)
        self._further, self._wrong = FurtherCases(runner), WrongSolutions(runner.lab)
        self._diagnoser = Diagnoser(runner, self.cases, self._further, self._wrong)
        self._mistakes: dict[bytes, dict[str, str]] = {}

    def run(self, runner: Runner, session: Session) -> ExampleRun:
        reply = self.cases.observe(session)
        outcomes = self.cases.outcomes(reply)
        evidence = self._evidence(runner, outcomes)
        topics = self._diagnoser.topics_to_confirm(evidence)
        replies = session.run([self._further.confirming(runner, topic).batch for topic in topics])
        failed = {self._topics[name] for name in evidence.failures}
        return ExampleRun(outcomes, failed, reply.printed, dict(zip(topics, replies, strict=True)))

    def read(self, runner: Runner, code: StudentCode, run: ExampleRun) -> Reading:
        outcomes, blocked = list(run.outcomes), {}
        if parts := self._unwritten.parts(code, raised=bool(run.crashes)):
            # An example that needs a part that is not there says nothing about the rest.
            (without,) = self._wrong.without(parts).outcomes(runner, self.cases)
            for position, (name, mine) in enumerate(zip(self._names, run.outcomes)):
                if mine.failed and without[position].failed:
                    outcomes[position] = Outcome(mine.inputs, mine.expected)
                    blocked[name] = mine
        evidence = self._evidence(runner, outcomes)
        if not evidence.failures:
            return Reading(evidence, {}, parts, blocked)
        # Many files fail in exactly the same way, and the signs need be read only once for them.
        seen = hashlib.sha256(encode(run.further))
        for outcome in outcomes:
            seen.update(encode((outcome.got, outcome.crash, outcome.failed)))
        if (key := seen.digest()) not in self._mistakes:
            self._mistakes[key] = self._diagnoser.mistakes(runner, evidence, run.further)
        return Reading(evidence, self._mistakes[key], parts, blocked)

    def diagnosis(
        self,
        runner: Runner,
        code: StudentCode,
        concessions: Concessions,
        run: ExampleRun,
        verdicts: Mapping[str, Verdict],
        measured: Collection[str],
    ) -> Diagnosis:
        """A file with full marks is never given a cause. A `measured` topic needs no example."""
        lost = {topic: verdict for topic, verdict in verdicts.items() if verdict != "passed"}
        noted = zip(self._advisories, run.outcomes[len(self._names) :], strict=True)
        # Where marks are lost, most advisories fail only because of that same mistake.
        due = (note for note, outcome in noted if outcome.failed and (note.given or not lost))
        advisories = list(dict.fromkeys(note.text for note in due))
        if run.printed:
            advisories.append(PRINTS)
        if not lost:
            return Diagnosis(advisories)

        topics = LostTopics(runner, self.cases, self._graded, lost, self.read(runner, code, run))
        causes = topics.causes(self._wrong)
        wanted = {
            t: verdict for t, verdict in topics.to_search(causes).items() if t not in measured
        }
        searched = self._further.search(runner, code, concessions, wanted)
        seen = topics.symptoms(causes, searched)
        symptoms = tuple(one for one in seen if any(t not in measured for t in one.topics))
        failed = [
            (position, outcome)
            for position, (name, outcome) in enumerate(zip(self._names, run.outcomes))
            if outcome.failed and name in self._topics
        ]
        if not failed:
            return Diagnosis(advisories, causes, symptoms, next(iter(searched.values()), None))
        wrong = encode([(position, outcome.got) for position, outcome in failed])
        digest = hashlib.sha256(wrong).hexdigest()[:16]
        smallest = topics.shown(self._names[failed[0][0]])
        return Diagnosis(advisories, causes, symptoms, smallest, digest)

    def _evidence(self, runner: Runner, outcomes: list[Outcome]) -> Evidence:
        by_name = dict(zip(self._names, outcomes))
        return Evidence(by_name, list(self._topics), runner.tolerance)
