"""Signs that backward walks the graph, or stores what it finds, in the wrong way.

Most compare a file with itself on two graphs that differ in one thing. That still works when its
formulas are wrong as well.
"""

from ..examples import UPSTREAM, A
from .crash_signs import rule_returns_nothing
from .reading import (
    among,
    as_matrix,
    failed,
    gave_wrong_values,
    grad,
    grads,
    live,
    pair,
    part,
    ran,
    returns_zeros,
    same,
    zero,
)
from .rule_signs import ONES, needs_square, right_pair

# Each graph that uses `a` twice, and the same graph with another leaf in place of one use.
REUSE = {
    "(a+b)+a": ("(a+b)+c", "c"),
    "a+(a+b)": ("c+(a+b)", "c"),
    "(a@b)+a": ("(a@b)+c", "c"),
    "a+a": ("a+b", "b"),
}
FROZEN = {f"a{op}b {leaf} frozen": (f"a{op}b", leaf) for op in "+@" for leaf in "ab"}
NESTED = ("(a+b)+c", "c+(a+b)", "(a+b)@c", "(a@b)+c", "(a@b)@c", "c@(a@b)", "((a+b)+c)+d")
SHARED = ("s=a+b;(s+c)+s", "s=a+b;s+s", "s=a@b;s+(s+c)")


def a_rule_gives_zeros(evidence, ops="+@"):
    """Then a leaf with no gradient says nothing about the walk."""
    calls = (f"rule {op}{given}" for op in ops for given in ("", " upstream"))
    return any(returns_zeros(evidence, call) for call in calls)


def nothing_stored(evidence):
    if not (evidence["a+b"].failed and evidence["a@b"].failed) or rule_returns_nothing(evidence):
        return None
    if all(a_rule_gives_zeros(evidence, op) for op in "+@"):
        return None
    return "a+b" if all(map(zero, grads(evidence, "a+b") + grads(evidence, "a@b"))) else None


def one_operand_only(evidence):
    for op in "+@":
        if evidence[f"a{op}b"].failed and not a_rule_gives_zeros(evidence, op):
            left, right = grads(evidence, f"a{op}b")
            if (live(left) and zero(right)) or (zero(left) and live(right)):
                return f"a{op}b"
    return None


def stops_early(evidence):
    if a_rule_gives_zeros(evidence):
        return None
    both = [grad(evidence, "(a+b)+(c+d)", leaf) for leaf in "ac"]
    if any(map(zero, both)) and any(map(live, both)) and evidence["a+b"].passed:
        return "(a+b)+(c+d)"
    for example in NESTED:
        alone = "a+b" if "a+b" in example else "a@b"
        if gave_wrong_values(evidence, example) and all(map(live, grads(evidence, alone))):
            unreached = all(map(zero, grads(evidence, example)))
            if unreached and any(live(grad(evidence, example, top)) for top in "cd"):
                return example
    return None


def counted_twice(evidence):
    for op, right in (("+", (ONES, ONES)), ("@", right_pair(ONES))):
        if evidence[f"a{op}b"].failed and all(map(live, pair(evidence, f"rule {op}", "stored"))):
            got = grads(evidence, f"a{op}b")
            if all(same(mine, 2 * once) for mine, once in zip(got, right, strict=True)):
                return f"a{op}b"
    return None


def shares_lost(evidence):
    """The examples in which a leaf that is used twice ends up with one share only."""
    lost = []
    for example, (control, other) in REUSE.items():
        if gave_wrong_values(evidence, example):
            shares = grad(evidence, control, "a"), grad(evidence, control, other)
            if all(map(live, shares)) and among(grad(evidence, example, "a"), shares):
                lost.append(example)
    return lost


def rule_overwrites(evidence, op):
    stored = pair(evidence, f"rule {op} started", "stored")
    return any(matrix is not None and matrix.max() < 50 for matrix in stored)


def rule_clears_operands(evidence):
    for op in "+@":
        if rule_overwrites(evidence, op):
            lost = (name for name in evidence.once(shares_lost) if op in name)
            return next(lost, None) or failed(evidence, "(a+b)+a", "a+(a+b)", "(a@b)+a", "a@a")
    return None


def accumulates(evidence):
    """Whether a second backward adds to the first. None if it cannot be told."""
    first, second = (as_matrix(part(evidence, "twice", name)) for name in ("first", "second"))
    if not live(first) or second is None or zero(grad(evidence, "(a+b)@c again", "a")):
        return None
    return not same(first, second)


def leaf_overwrites(evidence):
    """Handed a gradient directly, a leaf forgets the one that it had."""
    return same(as_matrix(evidence["leaf started"].got), UPSTREAM)


def leaf_overwritten(evidence):
    lost = evidence.once(shares_lost)
    by_backward = accumulates(evidence) is False and not rule_overwrites(evidence, "+")
    return lost[0] if lost and (leaf_overwrites(evidence) or by_backward) else None


def second_visit_skipped(evidence):
    if not all(evidence[name].passed for name in ("a+b", "(a+b)+c", "c+(a+b)", "(a+b)+(c+d)")):
        return None
    if any(rule_overwrites(evidence, op) for op in "+@") or leaf_overwritten(evidence):
        return None
    if {"(a+b)+a", "a+(a+b)", "a+a"} <= set(evidence.once(shares_lost)):
        return "(a+b)+a"
    once = same(grad(evidence, SHARED[0], "a"), ONES) and evidence["(a+b)+a"].passed
    return SHARED[0] if once and evidence["((a+b)+c)+d"].passed else None


def array_shared(evidence):
    """Using `a` a second time changes the gradient of `b`."""
    if evidence["sharing"].got is not True:
        return None
    for example in ("(a+b)+a", "a+(a+b)"):
        if gave_wrong_values(evidence, example) and evidence[REUSE[example][0]].passed:
            bystander = grad(evidence, example, "b")
            if live(bystander) and bystander.min() > 1.5:
                return example
    return None


def same_operand_doubled(evidence):
    if array_shared(evidence):
        return None
    if evidence["a+b"].passed and among(grad(evidence, "a+a", "a"), [3 * ONES, 4 * ONES]):
        return "a+a"
    twice_right = 2 * (ONES @ A.T + A.T @ ONES)
    return (
        "a@a" if evidence["a@b"].passed and same(grad(evidence, "a@a", "a"), twice_right) else None
    )


def same_operand_once(evidence):
    others = evidence["(a+b)+a"].passed and evidence["a+(a+b)"].passed
    if others and evidence.once(shares_lost) == ["a+a"]:
        return "a+a"
    return None


def square_as_scalar(evidence):
    if not evidence["a@a"].failed:
        return None
    forms = [A, A.T, ONES @ A.T, A.T @ ONES, ONES @ A, A @ ONES]
    doubled = [times * form for form in forms for times in (2, 4)]
    return "a@a" if evidence["a@b"].passed and among(grad(evidence, "a@a", "a"), doubled) else None


def twins_as_one(evidence):
    for example, control in (("a+b twins", "a+b"), ("a@b twins", "a@b")):
        if evidence[example].failed and evidence[control].passed:
            return example
    return None


def stored_on_non_leaves(evidence):
    for example in ("(a+b)@c inner", "c+(a@b) inner"):
        if evidence[example].failed and any(live(grad(evidence, example, s)) for s in ("s1", "s2")):
            return example
    return None


def repeat_differs(evidence):
    for formula in ("(a+b)@c", "(a@b)+c"):
        again = evidence[f"{formula} again"]
        if (
            again.failed
            and ran(evidence, formula)
            and not evidence.same(again.got, evidence[formula].got)
        ):
            return f"{formula} again"
    return None


def stale_total(evidence):
    example = repeat_differs(evidence)
    grew = example and live(grad(evidence, example, "a"))
    return example if grew and stored_on_non_leaves(evidence) else None


def state_kept(evidence):
    return None if stale_total(evidence) else repeat_differs(evidence)


def shared_result_miscounted(evidence):
    controls = (*NESTED, "(a+b)+(c+d)", "(a+b)+a", "a+(a+b)", "a+a")
    if all(evidence[name].passed for name in controls) and not second_visit_skipped(evidence):
        return next((name for name in SHARED if gave_wrong_values(evidence, name)), None)
    return None


def frozen_ignored(evidence):
    frozen = [(name, leaf) for name, (_, leaf) in FROZEN.items()] + [("frozen sum", "a")]
    return next(
        (n for n, leaf in frozen if evidence[n].failed and live(grad(evidence, n, leaf))), None
    )


def frozen_blocks_other(evidence):
    for example, (control, leaf) in FROZEN.items():
        other = "b" if leaf == "a" else "a"
        if evidence[example].failed and zero(grad(evidence, example, other)):
            return example if live(grad(evidence, control, other)) else None
    return None


def flag_read_early(evidence):
    late = evidence["frozen late"].failed and zero(grad(evidence, "a@b b frozen", "b"))
    return "frozen late" if late and live(grad(evidence, "frozen late", "b")) else None


def frozen_wrong_shape(evidence):
    if not ran(evidence, "oblong chain") or needs_square(evidence, "oblong chain"):
        return None
    examples = ("oblong frozen", "oblong frozen deep")
    return next((name for name in examples if needs_square(evidence, name)), None)


def frozen_breaks(evidence):
    controls = {name: control for name, (control, _) in FROZEN.items()} | {"frozen sum": "(a+b)@c"}
    for example, control in controls.items():
        outcome = evidence[example]
        if not outcome.failed or any(matrix is None for matrix in grads(evidence, control)):
            continue
        if outcome.crash or any(as_matrix(got) is None for got in outcome.got.values()):
            return example
    return None
