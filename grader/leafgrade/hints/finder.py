"""Takes a wrong submission from its code to its hints."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from leafgrade.grading.examiner import Examiner
from leafgrade.grading.runner import Runner
from leafgrade.grading.tries import TryResult, last_outcomes, run_tries
from leafgrade.hints.borrowed_edits import Catalogue
from leafgrade.hints.changes import MOST_LINES, lines_touched
from leafgrade.hints.checks import Check, Checks
from leafgrade.hints.edits import Editor
from leafgrade.hints.hint import hint_of, hint_of_text
from leafgrade.hints.judge import Judge
from leafgrade.hints.names import names_of
from leafgrade.hints.program import Program
from leafgrade.hints.right_code import Borrower, RightCode
from leafgrade.hints.search import Search
from leafgrade.hints.stages import is_small, stages
from leafgrade.hints.syntax_mends import Reading, readings, with_every_part
from leafgrade.hints.trials import State, Trials
from leafgrade.model import Hint
from leafgrade.runtime.student_code import StudentCode
from leafgrade.sandbox.session import Session

CONFIRMATIONS = 3  # sets of fresh cases. Those that a mend fails join the search for the next
MOST_LEARNED = 6  # cases, from each


class Mend(NamedTuple):
    hints: tuple[Hint, ...]
    code: StudentCode  # with all of them mended; it must reach no student


class Finder:
    """Holds what a lab's searches share. Many runners can use it at once."""

    def __init__(self, runner: Runner, examiner: Examiner, right: Iterable[StudentCode]) -> None:
        lab = runner.lab
        self._topics, self._checks = examiner.topics, Checks(runner)
        self._points = {topic.id: topic.points for topic in lab.info.topics}
        self._skeleton = Program(StudentCode.of(lab.info.skeleton.encode()))
        own = [lab.reference, *dict(lab.solutions(lab.files.right_solutions)).values()]
        codes = [*(StudentCode.of(source.encode()) for source in own), *right]
        self._right = RightCode(Program(code, self._skeleton) for code in codes)
        self._reference = self._right.programs[0]
        names = [names_of(body) for body in self._reference.draft]
        self._catalogue = Catalogue(
            (mistake.edits for mistake in lab.declared.mistakes.values()),
            {name for each in names for name in (*each.parameters, *each.variables)},
        )

    def mend(self, runner: Runner, code: StudentCode) -> Mend:
        reading = self._best_reading(runner, code)
        if not reading:
            return Mend((), code)
        tries = run_tries(runner, reading.code, self._topics)
        earned, hints = _earned(tries), []
        if reading.wrong:
            hints.append(hint_of_text(code, reading.code, reading.wrong, earned))
        mended = reading.code
        loaded = [one for one in tries if not one.loaded.failure]
        if loaded and len(earned) < len(self._topics):
            # The concessions under which the file does best, so that we mend no fault of ours.
            best = max(loaded, key=lambda one: (None in one.crashes.values(), one is loaded[0]))
            with runner.session(reading.code, best.concessions) as session:
                for hint, mended in self._hints(runner, session, reading.code, earned):  # noqa: B007
                    hints.append(hint)
        return Mend(tuple(hints), mended)

    def _best_reading(self, runner: Runner, code: StudentCode) -> Reading | None:
        def credit(reading: Reading) -> float:
            with runner.session(reading.code) as session:
                program = Program(reading.code, self._skeleton)
                trials = Trials(session, program, runner.rules.tolerance)
                return sum(trials.credits([program.draft], self._checks.searched)[0])

        found = [with_every_part(r, self._skeleton, self._reference) for r in readings(code)]
        return max(found, key=credit) if found[1:] else next(iter(found), None)

    def _hints(
        self, runner: Runner, session: Session, code: StudentCode, earned: list[str]
    ) -> Iterator[tuple[Hint, StudentCode]]:
        """A stage is a hint only if the real grading, which no search has seen, shows a gain."""
        program = Program(code, self._skeleton)
        judge = Judge(Trials(session, program, runner.rules.tolerance))
        before, *found = self._stages(runner, session, program, judge, earned)
        for after in found:
            session.end_child()
            mended = program.code_with(after.draft)
            now = _earned(run_tries(runner, mended, self._topics))
            if set(now) > set(earned):
                yield hint_of(program, judge.trials, before, after, now), mended
                before, earned = after, now

    def _stages(
        self, runner: Runner, session: Session, program: Program, judge: Judge, earned: list[str]
    ) -> list[State]:
        """The file as it is, and then with more and more of it mended."""
        borrower = Borrower(program, self._right, self._reference.by_name)
        search = Search(judge, Editor(program, borrower, self._catalogue), borrower)
        start = _as_graded(judge.trials.state(program.draft, self._checks.searched), earned)
        found = self._searched(program, judge, search, start)
        for number in range(CONFIRMATIONS):
            if not self._checks.has_fresh(number):
                session.end_child()
            fresh = self._checks.fresh(runner, number)
            # The later, larger sets are for rare faults, so only for topics that were lost.
            fresh = [check for check in fresh if not (number and check.topic in earned)]
            ends = [found[1], found[-1]] if found[2:] else found[-1:]
            failed = [check for state in ends for check in _refuting(judge.trials, state, fresh)]
            learned = _as_graded(judge.trials.state(start.draft, failed), earned)
            if learned.runs:
                start = State(start.draft, start.runs | learned.runs)
                judge.suspect(list(learned.runs))
                found = self._searched(program, judge, search, start)
            elif start.lost_topics.union(earned) == self._topics.keys():
                break
        return found

    def _searched(
        self, program: Program, judge: Judge, search: Search, start: State
    ) -> list[State]:
        by_edits, whole = search.mend(start)
        found = [start]
        is_long = lines_touched(start.draft, whole.draft) > MOST_LINES
        is_far = is_long or not is_small(program, start.draft, whole.draft)
        # Edits of the file's own lines give the student a first step, as a rewrite would not.
        if is_far and by_edits.lost_topics < start.lost_topics:
            found += stages(judge, program, start, by_edits, self._points)
            whole = search.borrow(by_edits)
        return [*found, *stages(judge, program, found[-1], whole, self._points)]


def _refuting(trials: Trials, state: State, fresh: list[Check]) -> list[Check]:
    """A few fresh cases that fail, in topics that the search takes for passed."""
    lost = state.lost_topics
    due = [check for check in fresh if check.topic not in lost]
    (credits,) = trials.credits([state.draft], due)
    return [check for check, credit in zip(due, credits) if credit < 1][:MOST_LEARNED]


def _earned(tries: list[TryResult]) -> list[str]:
    return [topic for topic, crash in last_outcomes(tries).items() if not crash]


def _as_graded(state: State, earned: list[str]) -> State:
    """A case that fails in a topic which earned its marks is none of the search's business."""
    runs = state.runs.items()
    return State(
        state.draft, {c: run for c, run in runs if run.credit == 1 or c.topic not in earned}
    )
