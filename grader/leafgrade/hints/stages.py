"""Splits a mend into stages that each gain a topic, the best for its size first."""

from collections.abc import Iterator, Mapping
from functools import partial

from leafgrade.hints.changes import FEW_LINES, changed_functions, lines_touched, rewritten, size
from leafgrade.hints.judge import Judge
from leafgrade.hints.lines import Draft
from leafgrade.hints.program import Program
from leafgrade.hints.shrinking import shrunk
from leafgrade.hints.trials import State

MOST_STAGES = 8
TOPICS_TRIED = 3  # for each stage: those with the smallest failing cases


def stages(
    judge: Judge, program: Program, state: State, goal: State, points: Mapping[str, float]
) -> Iterator[State]:
    for _ in range(MOST_STAGES - 1):
        if lines_touched(state.draft, goal.draft) <= 1:
            break
        options: dict[Draft, State] = {}
        for topic in _topics_to_gain(state, goal):
            due = [c for c in goal.passing if c.topic == topic or state.runs[c].credit == 1]
            judge.suspect([check for check in state.failing if check.topic == topic][:3])
            draft = shrunk(judge, state.draft, goal, due)
            first, rest = lines_touched(state.draft, draft), lines_touched(draft, goal.draft)
            # Or else it would be a piece of a rewrite, whose lines the next stage changes again.
            is_clean = first <= FEW_LINES or first + rest <= lines_touched(state.draft, goal.draft)
            if is_clean and draft not in options:
                options[draft] = goal if draft == goal.draft else judge.after(state, draft)
        if not options:
            break
        state = max(options.values(), key=partial(_worth, program, points, state))
        yield state
        if state.lost_topics <= goal.lost_topics:
            return
    if state.draft != goal.draft:
        yield goal


def is_small(program: Program, old: Draft, new: Draft) -> bool:
    return not (rewritten(old, new) or any(map(program.is_unwritten, changed_functions(old, new))))


def _topics_to_gain(state: State, goal: State) -> list[str]:
    topics = dict.fromkeys(check.topic for check in state.failing)
    return [topic for topic in topics if topic not in goal.lost_topics][:TOPICS_TRIED]


def _worth(
    program: Program, points: Mapping[str, float], before: State, after: State
) -> tuple[bool, float]:
    gained = sum(points[topic] for topic in sorted(before.lost_topics - after.lost_topics))
    is_quick = is_small(program, before.draft, after.draft)
    return is_quick, gained / (size(before.draft, after.draft) + 2)
