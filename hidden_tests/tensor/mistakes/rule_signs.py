"""Signs that grad_add or grad_matmul computes the wrong thing.

A sign needs a failed example as well as a direct call, since backward may make up for a rule.
"""

from collections import Counter

import numpy as np

from ..examples import UPSTREAM, A, B, C
from .crash_signs import shape_error
from .reading import (
    among,
    as_matrix,
    failed,
    gave_wrong_values,
    grads,
    live,
    pair,
    part,
    ran,
    returns_zeros,
    same,
    zero,
)

ONES = np.ones((2, 2))
ARRIVING = ("(a@b)@c", "c@(a@b)", "(a@b)+c")
# What arrives at a @ b, and the operands that tell anything. Where its rows or its columns are
# all equal, the other operand gets the same from an element-wise product as from the right one.
GRAPHS = [
    ("(a@b)@c", ONES @ C.T, [0]),
    ("c@(a@b)", C.T @ ONES, [1]),
    ("traced @", UPSTREAM, [0, 1]),
]


def right_pair(g):
    return g @ B.T, A.T @ g


def wrong_formulas(g):
    """For each mistake, what it may give the left operand and what it may give the right one."""
    return {
        "no-transpose": ([g @ B], [A @ g]),
        "transpose-misplaced": (
            [B.T @ g, B @ g, B @ g.T, g.T @ B.T, g.T @ B, B.T @ g.T],
            [g @ A.T, g @ A, g.T @ A, A.T @ g.T, A @ g.T, g.T @ A.T],
        ),
        "own-operand": ([g @ A.T, g @ A], [B.T @ g, B @ g]),
        "product-as-elementwise": ([g * B, g * B.T], [g * A, g * A.T]),
    }


WRONG_FOR_ONES, WRONG_FOR_UPSTREAM = wrong_formulas(ONES), wrong_formulas(UPSTREAM)


def formula_faults(evidence):
    """Mistake ids, each with its example, for formulas that can be recognised."""
    views = []
    if evidence["a@b"].failed:
        if not product_rule_is_right(evidence):  # else what the leaves get is another's doing
            views.append(("a@b", grads(evidence, "a@b"), ONES))
        views.append(("a@b", pair(evidence, "rule @"), ONES))
    if example := failed(evidence, "a@b", *ARRIVING):
        views.append((example, pair(evidence, "rule @ upstream"), UPSTREAM))
    faults = {}
    for example, got, g in views:
        for side, right in enumerate(right_pair(g)):
            if got[side] is not None and not same(got[side], right):
                known = WRONG_FOR_ONES if g is ONES else WRONG_FOR_UPSTREAM
                if name := formula_of(got[side], side, known):
                    faults.setdefault(name, example)
    # A bare operand is its element-wise product with ones, but also its product with an identity
    # matrix, or a rule that has left the arriving gradient out.
    given, bare = pair(evidence, "rule @ upstream"), pair(evidence, "rule @")
    if product_rule_is_right(evidence) or sum(map(same, given, bare)) == 1:
        faults.pop("product-as-elementwise", None)
    return faults


def formula_of(got, side, known):
    return next((name for name, sides in known.items() if among(got, sides[side])), None)


def misuses(got, alone, g, side):
    """How `got` was made from `g`, where `alone` is the file's own result for ones."""
    if got is None or alone is None or alone.shape != g.shape or not live(alone):
        return None
    if same(alone, ONES) and same(got, g):  # passed on as through a sum: the formula is at fault
        return None
    right = right_pair(g)[side]
    candidates = {
        "upstream-ignored": [alone],
        "upstream-elementwise": [alone * g],
        "upstream-added": [alone + g, right + g, right + alone],
        "upstream-after-ones": [g @ alone, alone @ g, g.T @ alone, alone @ g.T],
        "upstream-twice": [right * g, g @ right, right @ g, right_pair(g * g)[side]],
    }
    matches = [name for name, values in candidates.items() if among(got, values)]
    # Against ones, a plain double count can pass for one of these.
    return matches[0] if matches and not among(got, [right, 2 * right]) else None


def upstream_faults(evidence):
    """What a product does with the gradient that arrives."""
    example = failed(evidence, *ARRIVING)
    if not example or wrong_rule_chosen(evidence) or share_not_passed(evidence):
        return {}
    direct, bare = pair(evidence, "rule @ upstream"), pair(evidence, "rule @")
    # Where a wrong formula explains the direct call, the gradient itself was used properly.
    sides = [side for side in (0, 1) if not formula_of(direct[side], side, WRONG_FOR_UPSTREAM)]
    in_rule = {misuses(direct[side], bare[side], UPSTREAM, side) for side in sides} - {None}

    # One graph can match by chance, so a fault outside the rule must be seen twice.
    alone, sightings, faults = grads(evidence, "a@b"), Counter(in_rule), {}
    for graph, g, telling in GRAPHS:
        if gave_wrong_values(evidence, graph):
            got = grads(evidence, graph)
            seen = {misuses(got[side], alone[side], g, side) for side in sides if side in telling}
            for fault in seen - {None}:
                sightings[fault] += 1
                faults.setdefault(fault, graph if graph in ARRIVING else example)
    faults = {fault: graph for fault, graph in faults.items() if sightings[fault] > 1}
    if "upstream-ignored" not in in_rule and all(map(live, direct)):
        faults.pop("upstream-ignored", None)  # the rule uses what it is given
    return faults or dict.fromkeys(in_rule, example)


def product_rule_is_right(evidence):
    return all(map(same, pair(evidence, "rule @ upstream"), right_pair(UPSTREAM)))


def formula(name):
    return lambda evidence: evidence.once(formula_faults).get(name)


def upstream(name):
    return lambda evidence: evidence.once(upstream_faults).get(name)


def pair_swapped(evidence):
    swapped = evidence["a@b"].failed and all(
        map(same, grads(evidence, "a@b"), right_pair(ONES)[::-1])
    )
    return "a@b" if swapped else None


def one_gradient_for_both(evidence):
    if not evidence["a@b"].failed:
        return None
    left, right = grads(evidence, "a@b")
    return "a@b" if same(left, right) and among(left, right_pair(ONES)) else None


def handed(evidence, op):
    """What backward gave to each rule and to each operand's backward, where it called them."""
    got = evidence[f"traced {op}"].got or {}
    return {name: got[name] for name in "+@ab" if name in got}


def wrong_rule_chosen(evidence):
    for op, other in ("@+", "+@"):
        called = handed(evidence, op)
        if evidence[f"a{op}b"].failed and other in called and op not in called:
            return f"a{op}b"
    return None


def share_not_passed(evidence):
    """An operand of a product gets nothing, or just what arrived, though the rule gives more."""
    given, shares = handed(evidence, "@"), pair(evidence, "rule @ upstream")
    if wrong_rule_chosen(evidence) or any(m is None or same(m, UPSTREAM) for m in shares):
        return None
    if any(given[n] is None or same(as_matrix(given[n]), UPSTREAM) for n in "ab" if n in given):
        unused = any(among(got, [ONES, UPSTREAM]) for got in grads(evidence, "traced @"))
        return failed(evidence, "a@b") if unused else None
    return None


def grad_for_arr(evidence):
    """The rule's result is zeros, until the operands hold a gradient."""
    follows = all(map(live, pair(evidence, "rule @ started")))
    zeros = returns_zeros(evidence, "rule @") and returns_zeros(evidence, "rule @ upstream")
    return failed(evidence, "a@b") if zeros and follows else None


def returns_wrong_matrices(evidence, call, right):
    got = pair(evidence, call)
    return all(live(matrix) for matrix in got) and not all(map(same, got, right))


def default_not_ones(evidence):
    """A rule is right when it is handed a gradient, and wrong when it has to supply its own."""
    if product_rule_is_right(evidence) and not evidence.once(formula_faults):
        wrong = returns_wrong_matrices(evidence, "rule @", right_pair(ONES))
        return failed(evidence, "a@b") if wrong or returns_zeros(evidence, "rule @") else None
    return None


def sum_default_not_ones(evidence):
    if sum_rule_is_right(evidence):
        wrong = returns_wrong_matrices(evidence, "rule +", (ONES, ONES))
        return failed(evidence, "a+b") if wrong or returns_zeros(evidence, "rule +") else None
    return None


def sum_rule_is_right(evidence):
    return all(same(share, UPSTREAM) for share in pair(evidence, "rule + upstream"))


def product_rule_wrong(evidence):
    if default_not_ones(evidence):
        return None
    explained = evidence.once(formula_faults) or pair_swapped(evidence)
    if gave_wrong_values(evidence, "a@b") and not (explained or one_gradient_for_both(evidence)):
        return "a@b" if returns_wrong_matrices(evidence, "rule @", right_pair(ONES)) else None
    return None


def upstream_misused(evidence):
    example = failed(evidence, *ARRIVING)
    if not example or evidence.once(formula_faults) or evidence.once(upstream_faults):
        return None
    right_for_ones = all(map(same, pair(evidence, "rule @"), right_pair(ONES)))
    wrong = returns_wrong_matrices(evidence, "rule @ upstream", right_pair(UPSTREAM))
    return example if right_for_ones and wrong else None


def sum_rule_wrong(evidence):
    wrong = evidence["a+b"].failed and returns_wrong_matrices(evidence, "rule +", (ONES, ONES))
    return "a+b" if wrong and not sum_rule_is_right(evidence) else None


def sum_drops_upstream(evidence):
    if not evidence["(a+b)@c"].failed:
        return False
    got = grads(evidence, "(a+b)@c")
    return any(live(mine) and same(mine, alone) for mine, alone in zip(got, grads(evidence, "a+b")))


def sum_rule_ignores_upstream(evidence):
    given, bare = pair(evidence, "rule + upstream"), pair(evidence, "rule +")
    return any(live(mine) and among(mine, [alone, ONES]) for mine, alone in zip(given, bare))


def sum_ignores_upstream(evidence):
    unmasked = sum_drops_upstream(evidence) or evidence["(a+b)@c"].crash
    return "(a+b)@c" if unmasked and sum_rule_ignores_upstream(evidence) else None


def sum_misuses_upstream(evidence):
    if not evidence["(a+b)@c"].failed or sum_rule_ignores_upstream(evidence):
        return None
    wrong = returns_wrong_matrices(evidence, "rule + upstream", (UPSTREAM, UPSTREAM))
    return "(a+b)@c" if wrong and not sum_rule_wrong(evidence) else None


def upstream_not_passed(evidence):
    """backward calls a rule with nothing, and so its leaves get what they would get from ones."""
    for op, example in (("+", "(a+b)@c"), ("@", "(a@b)@c")):
        given, alone = handed(evidence, op), grads(evidence, f"a{op}b")
        if op in given and (given[op] is None or same(as_matrix(given[op]), ONES)):
            lost = all(map(same, grads(evidence, f"traced {op}"), alone))
            uses_it = not all(map(same, pair(evidence, f"rule {op} upstream"), alone))
            if lost and uses_it and evidence[example].failed:
                return example
    return None


def ones_wrong_shape(evidence):
    """Non-square fails only while the rule has to supply the ones itself."""
    given_ones = evidence["rule oblong"]
    copes = evidence.same(part(evidence, "rule oblong", "pair"), given_ones.expected["pair"])
    return (
        "oblong" if copes and evidence["a@b"].passed and needs_square(evidence, "oblong") else None
    )


def needs_square(evidence, example):
    return shape_error(evidence, example) or misshapen(evidence, example)


def square_only(evidence):
    if ones_wrong_shape(evidence):
        return None
    controls = {"oblong": "a@b", "oblong sum": "a+b", "oblong chain": "(a@b)@c"}
    for example, square in controls.items():
        if (
            needs_square(evidence, example)
            and ran(evidence, square)
            and not misshapen(evidence, square)
        ):
            return example
    return None


def misshapen(evidence, example):
    if not gave_wrong_values(evidence, example):
        return False
    outcome = evidence[example]
    return any(
        type(got) in (list, int, float)
        and np.shape(as_matrix(got)) != np.shape(outcome.expected[name])
        for name, got in outcome.got.items()
    )


def gradient_misshapen(evidence):
    return next((name for name in ("a+b", "a@b") if misshapen(evidence, name)), None)


def decimals_lost(evidence):
    if not (evidence["a@b"].passed and gave_wrong_values(evidence, "decimals")):
        return None
    got = grads(evidence, "decimals")
    return "decimals" if all(same(m, m.round(1)) and not zero(m) for m in got) else None
