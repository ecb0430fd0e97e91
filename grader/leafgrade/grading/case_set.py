"""Cases together with the reference's answers to them."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from leafgrade.authoring.case import Case
from leafgrade.authoring.evidence import Outcome
from leafgrade.grading.runner import Runner
from leafgrade.model import Crash, Difference, FailingExample, Figure, Node
from leafgrade.runtime.marking import Marking
from leafgrade.sandbox.replies import Reply
from leafgrade.sandbox.requests import batch
from leafgrade.sandbox.session import Session

WRONG = Crash("wrong", "")
FIRST_FEW = 2  # cases
MOST_STOPS = 2  # crashes or hangs, after which the rest of the examples are skipped


class CaseSet:
    def __init__(self, runner: Runner, cases: Sequence[Case], graded: bool = False) -> None:
        self.cases = cases
        self.batch = _batch_of(cases, graded)
        self.expected: list[Any] = []
        probes = self._probes = runner.lab.probes
        self.markings = [
            Marking(probes.module, case.probe, case.inputs, runner.tolerance, case.measure)
            for case in cases
        ]
        # The cases of one measured topic are marked together, by their mean.
        measures = {case.measure for case in cases}
        self.measure = measures.pop() if len(measures) == 1 else None
        self._displays: dict[int, dict[str, Any]] = {}

    def is_right(self, place: int, got: Any) -> bool:
        return self.markings[place].is_right(got, self.expected[place])

    def failure(self, reply: Reply, count: int | None = None) -> Crash | None:
        """None only if every case, or the first `count`, is right: one can pass by luck."""
        places = range(len(self.cases))[:count]
        for crash in reply.crashes.values():
            return Crash("error", "") if crash.verdict == "passed" else crash
        if self.measure:
            figure = self.figure(reply)
            return None if figure and figure.share == 1 else WRONG
        right = len(reply.values) == len(places) and all(map(self.is_right, places, reply.values))
        return None if right else WRONG

    def figure(self, reply: Reply) -> Figure | None:
        if not self.measure or reply.crashes or len(reply.values) != len(self.cases):
            return None
        of_cases = list(map(Marking.figure, self.markings, reply.values, self.expected))
        if (value := self.measure.figure(of_cases)) is None:
            return None
        return Figure(self.measure.title, value, self.measure.share(value))

    def observe(self, session: Session) -> Reply:
        """Run every case. If the batch stops its child, find the culprits one case at a time."""
        (reply,) = session.run([self.batch])
        if -1 not in reply.crashes:
            return reply
        reply = Reply()
        stops = 0
        for place, one in enumerate(session.run(self.singles, shared=True)):
            reply.values.append(one.values[0] if one.values else None)
            reply.crashes.update((place, crash) for crash in one.crashes.values())
            stops += -1 in one.crashes
            if stops == MOST_STOPS:
                break
        return reply

    def outcomes(self, reply: Reply) -> list[Outcome]:
        outcomes = [Outcome(case.inputs, right) for case, right in zip(self.cases, self.expected)]
        for place, (outcome, got) in enumerate(zip(outcomes, reply.values)):
            outcome.crash = reply.crashes.get(place)
            outcome.got = None if outcome.crash else got
            outcome.passed = not outcome.crash and self.is_right(place, got)
            outcome.failed = not outcome.passed
        return outcomes

    def first_failure(self, session: Session) -> FailingExample | None:
        for place, outcome in enumerate(self.outcomes(self.observe(session))):
            if outcome.failed:
                return self.shown(place, outcome)
        return None

    def shown(self, place: int, outcome: Outcome) -> FailingExample:
        case = self.cases[place]
        if place not in self._displays:
            self._displays[place] = self._probes.display(case.call, case.inputs)
        display, marking = self._displays[place], self.markings[place]
        wrong = [] if outcome.crash else marking.differences(outcome.got, outcome.expected)
        return FailingExample(
            display["title"],
            display["script"],
            tuple(Difference(*part) for part in wrong),
            outcome.crash,
            tuple(Node(*node) for node in display.get("graph", ())),
        )

    @cached_property
    def first_few(self) -> bytes:
        return _batch_of(self.cases[:FIRST_FEW], graded=True)

    @cached_property
    def singles(self) -> list[bytes]:
        """Each case as a batch of its own."""
        return [_batch_of([case]) for case in self.cases]


def _batch_of(cases: Sequence[Case], graded: bool = False) -> bytes:
    return batch([(case.call, case.inputs) for case in cases], graded)
