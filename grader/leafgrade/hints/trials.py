"""Runs drafts of one file in the sandbox. Only credits, line numbers and counts leave here.

A draft may hold a piece of the answer, so no text or value from it may reach a student.
"""

import re
import time
from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import median_low
from typing import Any, NamedTuple

from leafgrade.grading.wrong_solutions import is_alike
from leafgrade.hints.checks import Check
from leafgrade.hints.lines import Draft, distance, words
from leafgrade.hints.probed_code import Probe, counting, noting, reaching, watched
from leafgrade.hints.program import Program
from leafgrade.model import Crash
from leafgrade.runtime.comparison import Tolerance
from leafgrade.sandbox.inside.messages import Trial
from leafgrade.sandbox.inside.patching import is_costly
from leafgrade.sandbox.replies import Reply
from leafgrade.sandbox.session import Session

STEPS_A_SECOND = 10_000  # of a topic's CPU limit; a case that takes more is taken for endless
FEWEST_STEPS = 300
# Work is counted, not timed, so that a slow machine finds the same hints. Compiling a draft is 1.
WORK_OF_A_CASE = 0.5
WORK_OF_A_STEP = 0.005
WORK_OF_A_STOP = 1200  # a hang, or running out of memory
MOST_WORK = 25_000  # for one file
MOST_SECONDS = 120  # for one whose cases are so slow that it would hold up the class
MOST_STOPS = 4  # in one request
GETS_FURTHER = 0.01  # the credit for getting past the line that crashed
A_CRASH = "a crash"  # in place of a value
_HANDS_ON = re.compile(r"return\b|\S+\.\w+ \S?= ")

Place = tuple[int, int]  # a function of the draft, and a line of it


class Run(NamedTuple):
    """How one case went."""

    credit: float
    places: frozenset[Place]
    functions: frozenset[int]
    crash: Place | None
    steps: int  # 0 if it never ends


class State(NamedTuple):
    draft: Draft
    runs: dict[Check, Run]  # smallest case first

    @property
    def failing(self) -> list[Check]:
        return [check for check, run in self.runs.items() if run.credit < 1]

    @property
    def passing(self) -> list[Check]:
        return [check for check, run in self.runs.items() if run.credit == 1]

    @property
    def credit(self) -> float:
        return sum(run.credit for run in self.runs.values())

    @property
    def lost_topics(self) -> set[str]:
        return {check.topic for check in self.failing}

    def through(self, functions: Sequence[int]) -> list[Check]:
        """The only cases that a change to these functions can move."""
        return [
            check for check, run in self.runs.items() if not run.functions.isdisjoint(functions)
        ]


class Trials:
    def __init__(self, session: Session, program: Program, tolerance: Tolerance) -> None:
        self._work, self._started = 0.0, time.monotonic()
        self._session, self._program, self._tolerance = session, program, tolerance
        self._seconds = session.seconds
        self._most_steps = int(STEPS_A_SECOND * max(session.seconds, 1))

    @property
    def share_used(self) -> float:
        """Of the file's allowance. The search ends at 1, and what it found is then worked on."""
        return max(self._work / MOST_WORK, (time.monotonic() - self._started) / MOST_SECONDS)

    def end_child(self) -> None:
        """So that the runner is free. The next trial starts a new one."""
        self._session.end_child()

    def first_look(self, state: State, drafts: Sequence[Draft], check: Check) -> list[float]:
        """Each draft's credit for one case, under tight limits, as many will never end."""
        # A case that crashes has more steps to go, and others are the only measure of those.
        usual = median_low(run.steps for run in state.runs.values())
        run = state.runs[check]
        steps = FEWEST_STEPS + 5 * (run.steps + usual * bool(run.crash))
        self._session.seconds = self._seconds / 8
        own, *replies = self._replies([state.draft, *drafts], [check], steps)
        return [
            _credit(reply, 0, check) or GETS_FURTHER * _gets_further(own, reply)
            for reply in replies
        ]

    def unmoved(self, state: State, drafts: Sequence[Draft], check: Check) -> list[bool]:
        """For each draft, whether the case comes out just as it does now."""
        self._session.seconds = self._seconds / 2
        replies = self._replies([state.draft, *drafts], [check], self._most_steps)
        own, *others = ([r.values, [c.message for c in r.crashes.values()]] for r in replies)
        return [is_alike(other, own, self._tolerance) for other in others]

    def credits(self, drafts: Sequence[Draft], checks: Sequence[Check]) -> list[list[float]]:
        self._session.seconds = self._seconds * max(1, len(checks) / 12) / 2
        replies = self._replies(drafts, checks, self._most_steps)
        return [[_credit(reply, *case) for case in enumerate(checks)] for reply in replies]

    def _replies(self, drafts: Sequence[Draft], checks: Sequence[Check], steps: int) -> list[Reply]:
        cases, functions = [(check.packed, steps) for check in checks], self._program.functions
        patches = (
            [(f.first_line, f.owner, counting(body, f.owner)) for f, body in zip(functions, draft)]
            for draft in drafts
        )
        return self._run([Trial(each, cases) for each in patches])

    def state(self, draft: Draft, checks: Sequence[Check]) -> State:
        patches, places = self._watched(draft, reaching)
        by_topic = sorted(checks, key=lambda check: check.topic)
        topics = [list(group) for _, group in groupby(by_topic, key=lambda check: check.topic)]
        trials = [Trial(patches, [(c.packed, self._most_steps) for c in t], True) for t in topics]
        self._session.seconds, runs = 2 * self._seconds, {}
        for topic, reply in zip(topics, self._run(trials)):
            for place, (check, trace) in enumerate(zip(topic, reply.traces)):
                reached = frozenset(places[line] for line in trace.lines if line in places)
                crash = reply.crashes.get(place)
                runs[check] = Run(
                    _credit(reply, place, check),
                    reached,
                    frozenset(function for function, _ in reached),
                    places.get(crash.line or 0) if crash else None,
                    0
                    if crash and _is_costly(crash)
                    else max(0, min(trace.steps, self._most_steps)),
                )
            # The rest were not reached, after one that hung or never ended. They fail as it does.
            last = Run(0, frozenset(places.values()), frozenset(range(len(draft))), None, 0)
            if reply.traces:
                last = runs[topic[: len(reply.traces)][-1]]._replace(credit=0)
            runs |= dict.fromkeys(topic[len(reply.traces) :], last)
        return State(draft, {check: runs[check] for check in checks})

    def first_wrong(self, draft: Draft, mended: Draft, check: Check) -> Iterator[Place]:
        """The lines, as they run, with a value that the mended draft shows to be wrong.

        A step on the way is judged only if the mend changes it, and not by much. What a function
        hands on, by returning it or in an attribute, is judged in any case.
        """
        right = self._values(mended, check)
        twins = {line.origin: line.text for body in mended for line in body}
        for (function, at), value in self._values(draft, check):
            line = draft[function][at]
            is_judged = value == A_CRASH or _HANDS_ON.match(line.text)
            if (twin := twins.get(line.origin)) and twin != line.text:
                is_judged = is_judged or 3 * distance(line.text, twin) <= len(words(twin))
            if line.is_heading:  # any condition is true somewhere
                due = [v for (f, n), v in right if mended[f][n].origin == line.origin]
            else:
                due = [v for _, v in right]
            if is_judged and not any(is_alike(value, other, self._tolerance) for other in due):
                yield function, at

    def _values(self, draft: Draft, check: Check) -> list[tuple[Place, Any]]:
        patches, places = self._watched(draft, noting)
        self._session.seconds = self._seconds
        (reply,) = self._run([Trial(patches, [(check.packed, self._most_steps)], True)])
        notes = [note for trace in reply.traces[:1] for note in trace.notes]
        notes += [(crash.line or 0, A_CRASH) for crash in reply.crashes.values()]
        return [(places[line], value) for line, value in notes if line in places]

    def _watched(
        self, draft: Draft, probe: Probe
    ) -> tuple[list[tuple[int, str, str]], dict[int, Place]]:
        """Its lines are numbered on from the file's, so that a crash's line tells where it is."""
        patches = []
        places: dict[int, Place] = {}
        for number, (function, body) in enumerate(zip(self._program.functions, draft)):
            first = len(self._program.code.lines) + len(places) + 2
            text, own = watched(body, function.owner, first, probe)
            patches.append((function.first_line, function.owner, text))
            places |= {line: (number, place) for line, place in own.items()}
        return patches, places

    def _run(self, trials: list[Trial]) -> list[Reply]:
        """After a few that hang, or twice the allowance, the rest are not run, and earn nothing."""
        replies, stops = [Reply()] * len(trials), 0
        if self.share_used > 2:
            return replies
        for number, reply in enumerate(self._session.run([tuple(trial) for trial in trials])):
            replies[number], cases = reply, trials[number].cases
            self._work += 1 + WORK_OF_A_CASE * min(len(reply.values), len(cases))
            if any(at < 0 or c.verdict == "out-of-memory" for at, c in reply.crashes.items()):
                self._work += WORK_OF_A_STOP
                stops += 1
            elif any(map(_is_costly, reply.crashes.values())):
                self._work += WORK_OF_A_STEP * cases[0][1]
            if stops == MOST_STOPS or self.share_used > 2:
                self._session.end_child()
                break
        return replies


def _is_costly(crash: Crash) -> bool:
    return is_costly(crash.verdict, crash.message)


def _credit(reply: Reply, place: int, check: Check) -> float:
    ran = place < len(reply.values) and place not in reply.crashes
    return check.credit(reply.values[place]) if ran else 0


def _gets_further(before: Reply, after: Reply) -> bool:
    old, new = before.crashes.get(0), after.crashes.get(0)
    if not (old and after.values):
        return False
    return not new or (new.function == old.function and (new.line or 0) > (old.line or 0))
