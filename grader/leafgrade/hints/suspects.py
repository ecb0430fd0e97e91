"""Which lines are likely to be wrong, going by the cases that run them."""

import math
from collections import Counter

from leafgrade.hints.checks import Check
from leafgrade.hints.lines import CONTINUATIONS, Draft, block_end
from leafgrade.hints.parsed_line import parsed_line
from leafgrade.hints.program import Program, is_placeholder
from leafgrade.hints.trials import Place, State

COST_OF_INNOCENCE = 5  # for a line that only passing cases run; less as failing ones do too
COST_OF_GIVEN_CODE = 3
COST_OF_NOT_RUNNING = 2
BONUS_AT_A_CRASH = 1.5
BONUS_AT_A_BLANK = 2


def suspects(program: Program, state: State, target: Check) -> dict[Place, float]:
    """The lines that the case runs, each with how unlikely it is to be the wrong one."""
    run, failing = state.runs[target], state.failing
    in_all = Counter(place for run in state.runs.values() for place in run.places)
    in_failing = Counter(place for check in failing for place in state.runs[check].places)
    guilt = {p: in_failing[p] / math.sqrt(in_all[p] * len(failing)) for p in sorted(run.places)}
    costs, most = {}, max(guilt.values(), default=1)
    for (function, at), share in guilt.items():
        body = state.draft[function]
        cost = COST_OF_INNOCENCE * (1 - share / most)
        cost += COST_OF_GIVEN_CODE * (body[at].text in program.given_lines(function))
        cost -= BONUS_AT_A_CRASH * _nearness_to_crash(state.draft, (function, at), run.crash)
        costs[function, at] = cost - BONUS_AT_A_BLANK * is_placeholder(body[at])
        # A line that did not run may be the trouble: one after an early return, or an `else`.
        for later in range(at + 1, min(at + 3, len(body))):
            costs[function, later] = cost + COST_OF_NOT_RUNNING
        for later in range(at + 1, block_end(body, at, whole=True) if at else 0):
            if body[later].text.startswith(CONTINUATIONS):
                costs[function, later] = cost
    return costs


def suspect_functions(state: State) -> list[int]:
    """Those that failing cases run; first those that fewest passing ones do."""
    shares = {}
    for function in range(len(state.draft)):
        credits = [state.runs[check].credit for check in state.through([function])]
        if credits and min(credits) < 1:
            shares[function] = credits.count(1) / len(credits)
    return sorted(shares, key=shares.__getitem__)


def _nearness_to_crash(draft: Draft, place: Place, crash: Place | None) -> float:
    """1 for the line that crashed, and half for one that sets a name which that one reads."""
    if not crash or crash[0] != place[0]:
        return 0
    line, crashed = (parsed_line(draft[function][at].text) for function, at in (place, crash))
    return 1 if place == crash else 0.5 * bool(set(line.names_set) & set(crashed.names_read))
