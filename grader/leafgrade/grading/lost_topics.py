"""Accounts for each topic that a file lost: by a cause, or else by an example of its own."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import compress
from typing import NamedTuple

from leafgrade.authoring.evidence import Evidence, Outcome
from leafgrade.grading.case_set import CaseSet
from leafgrade.grading.diagnosis import by_root_cause
from leafgrade.grading.runner import Runner
from leafgrade.grading.wrong_solutions import WrongSolution, WrongSolutions, same_failure
from leafgrade.model import NOT_WRITTEN, Cause, Crash, FailingExample, Symptom, Verdict
from leafgrade.sandbox.inside.patching import is_costly


class Reading(NamedTuple):
    """What the examples say of a file."""

    evidence: Evidence  # in which the blocked examples never ran
    mistakes: dict[str, str]  # each with the example that shows it
    unwritten: tuple[str, ...]
    blocked: dict[str, Outcome]  # the failed examples that need an unwritten part


class LostTopics:
    def __init__(
        self,
        runner: Runner,
        examples: CaseSet,
        graded: Mapping[str, CaseSet],
        lost: Mapping[str, Verdict],
        reading: Reading,
    ) -> None:
        self._runner, self._examples, self._graded = runner, examples, graded
        self._lost, self._reading, self._evidence = lost, reading, reading.evidence
        self._positions = {example.name: n for n, example in enumerate(runner.lab.examples)}
        self._topic_of = {e.name: e.topic for e in runner.lab.examples if e.topic}
        self._shown: dict[str, FailingExample] = {}

    def shown(self, example: str) -> FailingExample:
        if example not in self._shown:
            outcome = self._reading.blocked.get(example) or self._evidence[example]
            self._shown[example] = self._examples.shown(self._positions[example], outcome)
        return self._shown[example]

    def causes(self, wrong: WrongSolutions) -> tuple[Cause, ...]:
        found, causes = self._reading.mistakes, []
        if blocked := [name for name in self._reading.blocked if name in self._topic_of]:
            parts = self._reading.unwritten
            topics = self._topics_of(blocked) | self._run(wrong.without(parts))[1]
            example = self.shown(blocked[0])
            causes.append(Cause(NOT_WRITTEN.id, (), example, self._in_order(topics), parts))
        for root, later in by_root_cause(found, self._runner.lab.declared.mistakes).items():
            topics = set()
            for mistake in (root, *later):
                topics |= self._cost(wrong.with_mistake(mistake), found[mistake])
            causes.append(
                Cause(root, tuple(later), self.shown(found[root]), self._in_order(topics))
            )
        return tuple(causes)

    def to_search(self, causes: Sequence[Cause]) -> dict[str, Verdict]:
        """The lost topics of which nothing is known yet, or whose error has not been seen."""
        explained = {topic for cause in causes for topic in cause.topics}
        failed = self._topics_of(self._evidence.failures)
        crashed = self._topics_of(self._evidence.crashes)
        seen = {crash.verdict for crash in self._evidence.crashes.values()}
        if self._reading.blocked:
            seen.add("error")
        wanted = {}
        for topic, verdict in self._lost.items():
            if verdict == "wrong":
                is_known = topic in explained or topic in failed
            elif verdict == "error":
                is_known = topic in crashed or (topic in explained and verdict in seen)
            else:  # Each case would wait out a limit, so one example serves all such topics.
                is_known = verdict in seen or topic in explained
            if not is_known:
                wanted[topic] = verdict
                seen.add(verdict)
        return wanted

    def symptoms(
        self, causes: Sequence[Cause], searched: Mapping[str, FailingExample]
    ) -> tuple[Symptom, ...]:
        """Every error, and an example for each topic that has neither an error nor a cause."""
        examples: dict[Hashable, FailingExample] = {}
        topics: dict[Hashable, set[str]] = {}
        for name, crash in self._evidence.crashes.items():
            if self._topic_of[name] in self._lost:
                if crash.kind not in examples:
                    examples[crash.kind] = self.shown(name)
                topics.setdefault(crash.kind, set()).add(self._topic_of[name])
        for topic, example in searched.items():
            if example.crash:
                examples.setdefault(example.crash.kind, example)
                topics.setdefault(example.crash.kind, set()).add(topic)
        for kind, example in examples.items():
            if example.crash:
                topics[kind] |= self._cut_short_by(example.crash)

        told = set().union(*topics.values(), *(cause.topics for cause in causes))
        for topic in self._lost:
            own = (self.shown(e) for e in self._evidence.failures if self._topic_of[e] == topic)
            if topic not in told and (first := next(own, searched.get(topic))):
                examples[topic], topics[topic] = first, {topic}
        return tuple(Symptom(self._in_order(topics[key]), examples[key]) for key in examples)

    def _cost(self, solution: WrongSolution, example: str) -> set[str]:
        """The topics that fail by the mistake of `solution`, which the file shows in `example`."""
        evidence = self._evidence
        if crash := evidence[example].crash:
            # An error can lie anywhere, so the wrong solution says nothing of this file's.
            same = [name for name, other in evidence.crashes.items() if other.kind == crash.kind]
            return self._topics_of(same) | self._cut_short_by(crash)
        outcomes, unseen = self._run(solution)
        theirs = {name: outcomes[self._positions[name]] for name in self._topic_of}
        spoilt = self._topics_of(name for name in theirs if theirs[name].failed)
        if self._topic_of[example] in spoilt and spoilt <= self._lost.keys():
            return spoilt | unseen
        # The file has the mistake in another function than the wrong solution, or in fewer.
        tolerance = self._runner.tolerance
        same = [e for e in evidence.failures if same_failure(evidence[e], theirs[e], tolerance)]
        return self._topics_of([example, *same])

    def _run(self, solution: WrongSolution) -> tuple[list[Outcome], set[str]]:
        """Its outcomes on the examples, and the topics that both lose with no example to show."""
        seen = self._topics_of([*self._evidence.failures, *self._reading.blocked])
        unseen = [t for t, v in self._lost.items() if t not in seen and v in ("wrong", "error")]
        graded = (self._graded[topic] for topic in unseen)
        on_examples, *on_topics = solution.outcomes(self._runner, self._examples, *graded)
        failed = (any(outcome.failed for outcome in outcomes) for outcomes in on_topics)
        return on_examples, set(compress(unseen, failed))

    def _cut_short_by(self, crash: Crash) -> set[str]:
        """After a limit or a runaway, the topics that end alike and whose examples were skipped."""
        if not is_costly(crash.verdict, crash.message):
            return set()
        outcomes = {name: self._evidence[name] for name in self._topic_of}
        skipped = self._topics_of(e for e, it in outcomes.items() if not (it.passed or it.failed))
        alike = {topic for topic, verdict in self._lost.items() if verdict == crash.verdict}
        return alike & skipped - self._topics_of([*self._evidence.failures, *self._reading.blocked])

    def _topics_of(self, examples: Iterable[str]) -> set[str]:
        return {self._topic_of[name] for name in examples if name in self._topic_of}

    def _in_order(self, topics: set[str]) -> tuple[str, ...]:
        return tuple(topic for topic in self._lost if topic in topics)
