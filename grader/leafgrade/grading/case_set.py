"""Cases together with the reference's answers to them."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from leafgrade.authoring.case import Case
from leafgrade.authoring.evidence import Outcome
from leafgrade.grading.runner import Runner
from leafgrade.model import Crash, Difference, FailingExample, Node
from leafgrade.runtime.comparison import agrees, complaint, differences, judge_of, shown
from leafgrade.sandbox.replies import Reply
from leafgrade.sandbox.requests import batch
from leafgrade.sandbox.session import Session

WRONG = Crash("wrong", "")
FIRST_FEW = 2  # cases
MOST_STOPS = 2  # crashes or hangs, after which the rest of the examples are skipped


class CaseSet:
    def __init__(self, runner: Runner, cases: Sequence[Case], graded: bool = False) -> None:
        self.cases = cases
        self.batch = batch([(case.probe, case.inputs) for case in cases], graded)
        self.expected: list[Any] = []
        self._lab = runner.lab
        self._tolerance = runner.rules.tolerance
        self._judges = [judge_of(runner.lab.probes.module, case.probe) for case in cases]
        self._displays: dict[int, dict[str, Any]] = {}

    def is_right(self, place: int, got: Any) -> bool:
        if judge := self._judges[place]:
            return complaint(judge, got, self.cases[place].inputs) is None
        return agrees(got, self.expected[place], self._tolerance)

    def failure(self, reply: Reply, count: int | None = None) -> Crash | None:
        """None only if every case, or the first `count`, is right: one can pass by luck."""
        places = range(len(self.cases))[:count]
        for crash in reply.crashes.values():
            return Crash("error", "") if crash.verdict == "passed" else crash
        right = len(reply.values) == len(places) and all(map(self.is_right, places, reply.values))
        return None if right else WRONG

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
            self._displays[place] = self._lab.probes.display(case.probe, case.inputs)
        display = self._displays[place]
        if outcome.crash:
            wrong = []
        elif judge := self._judges[place]:
            wrong = [
                ("result", complaint(judge, outcome.got, case.inputs) or "", shown(outcome.got))
            ]
        else:
            wrong = differences(outcome.got, outcome.expected, self._tolerance)
        return FailingExample(
            display["title"],
            display["script"],
            tuple(Difference(*part) for part in wrong),
            outcome.crash,
            tuple(Node(*node) for node in display.get("graph", ())),
        )

    @cached_property
    def first_few(self) -> bytes:
        return batch([(case.probe, case.inputs) for case in self.cases[:FIRST_FEW]], graded=True)

    @cached_property
    def singles(self) -> list[bytes]:
        """Each case as a batch of its own."""
        return [batch([(case.probe, case.inputs)]) for case in self.cases]
