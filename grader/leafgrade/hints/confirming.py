"""Tries a mend on cases that its search never saw. Those that it fails join the next search."""

from leafgrade.grading.runner import Runner
from leafgrade.hints.changes import MOST_LINES, lines_touched
from leafgrade.hints.checks import Check, Checks
from leafgrade.hints.judge import Judge
from leafgrade.hints.program import Program
from leafgrade.hints.search import Search
from leafgrade.hints.stages import is_small, stages
from leafgrade.hints.trials import State, Trials

CONFIRMATIONS = 3  # sets of fresh cases
MOST_LEARNED = 6  # cases, from each


def confirmed_stages(
    runner: Runner,
    checks: Checks,
    program: Program,
    judge: Judge,
    search: Search,
    earned: list[str],
) -> list[State]:
    """The file as it is, and then with more and more of it mended."""
    points = {topic.id: topic.points for topic in runner.lab.info.topics}

    def searched(start: State) -> list[State]:
        by_edits, whole = search.mend(start)
        found = [start]
        is_long = lines_touched(start.draft, whole.draft) > MOST_LINES
        is_far = is_long or not is_small(program, start.draft, whole.draft)
        # Edits of the file's own lines give the student a first step, as a rewrite would not.
        if is_far and by_edits.lost_topics < start.lost_topics:
            found += stages(judge, program, start, by_edits, points)
            whole = search.borrow(by_edits)
        return [*found, *stages(judge, program, found[-1], whole, points)]

    start = _as_graded(judge.trials.state(program.draft, checks.searched), earned)
    found = searched(start)
    for number in range(CONFIRMATIONS):
        # Always, so that what a child has been through does not depend on who drew the set.
        judge.trials.end_child()
        # The later, larger sets are for rare faults, so only for topics that were lost.
        fresh = [c for c in checks.fresh(runner, number) if not (number and c.topic in earned)]
        failed = _refuting(judge.trials, found[-1], fresh)
        if found[2:]:  # the first step matters most, so what it claims to gain is checked too
            failed += _refuting(judge.trials, found[1], [c for c in fresh if c.topic not in earned])
        learned = _as_graded(judge.trials.state(start.draft, failed), earned)
        if learned.runs:
            start = State(start.draft, start.runs | learned.runs)
            judge.suspect(list(learned.runs))
            found = searched(start)
        elif start.lost_topics.union(earned) == points.keys():
            break
    return found


def _refuting(trials: Trials, state: State, fresh: list[Check]) -> list[Check]:
    """A few fresh cases that fail, in topics that the search takes for passed."""
    lost = state.lost_topics
    due = [check for check in fresh if check.topic not in lost]
    (credits,) = trials.credits([state.draft], due)
    return [check for check, credit in zip(due, credits) if credit < 1][:MOST_LEARNED]


def _as_graded(state: State, earned: list[str]) -> State:
    """A case that fails in a topic which earned its marks is none of the search's business."""
    runs = {c: run for c, run in state.runs.items() if run.credit == 1 or c.topic not in earned}
    return State(state.draft, runs)
