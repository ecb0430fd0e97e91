"""Splits a mend into stages that each gain a topic, the best for its size first."""

from collections.abc import Iterator, Mapping

from leafgrade.hints.changes import changed_functions, is_rewrite, line_count, size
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
            if draft not in options and is_small(program, state.draft, draft):
                options[draft] = goal if draft == goal.draft else judge.after(state, draft)
        if not options:
            break
        state = max(options.values(), key=lambda after: _yield(state, after, points))
        if state.lost_topics <= goal.lost_topics:
            yield state
            return
        yield state
    if state.draft != goal.draft:
        yield goal


def lines_touched(old: Draft, new: Draft) -> int:
    return sum(line_count(old[place], new[place]) for place in changed_functions(old, new))


def is_small(program: Program, old: Draft, new: Draft) -> bool:
    changed = changed_functions(old, new)
    return not any(program.is_unwritten(f) or is_rewrite(old[f], new[f]) for f in changed)


def _topics_to_gain(state: State, goal: State) -> list[str]:
    topics = dict.fromkeys(check.topic for check in state.failing)
    return [topic for topic in topics if topic not in goal.lost_topics][:TOPICS_TRIED]


def _yield(before: State, after: State, points: Mapping[str, float]) -> float:
    gained = sum(points[topic] for topic in sorted(before.lost_topics - after.lost_topics))
    return gained / (size(before.draft, after.draft) + 2)
