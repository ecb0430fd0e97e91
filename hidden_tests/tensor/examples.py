"""The ungraded cases of `tensor`: the course's eight samples, the examples and the advisories."""

from copy import copy

import numpy as np

from leafgrade.authoring import Case

from .cases import parsed
from .lab import lab
from .probes import given_code, lone_leaf, rule, seeded, sharing, traced, twice


def matrix(*rows):
    return np.array(rows, dtype=float)


# With these, no two likely mistakes give the same numbers.
A, B = matrix([1, 2], [3, 4]), matrix([3, 2], [1, 5])
C, UPSTREAM = matrix([2, 1], [4, 3]), matrix([2, 3], [7, 5])
WIDE, WIDER = matrix([1, 2, 3], [4, 2, 1]), matrix([1, 2, 1, 3], [2, 1, 4, 1], [3, 1, 2, 2])
SQUARE = {"a": A, "b": B, "c": C, "d": UPSTREAM}
OBLONG = {"a": WIDE, "b": WIDER, "c": matrix([1], [2], [1], [3])}


def built(formula, values=SQUARE, **options):
    graph = parsed(formula)
    return graph.case({name: values[name].copy() for name in sorted(graph.leaves)}, **options)


def direct(probe, **inputs):
    """With arrays of its own, so that a file that writes to them spoils no other case."""
    return Case(probe, **{name: copy(value) for name, value in inputs.items()})


ADD_HINT = "How much does the sum change when one element of one operand changes?"
PRODUCT_HINT = "Write one element of a @ b as a sum, and differentiate it by one element of a."
CHAIN_HINT = "The gradient that arrives from the next operation takes the place of the ones."
PATHS_HINT = "A tensor that is used twice is reached twice, and both shares count."
FROZEN_HINT = "A frozen leaf keeps zeros, and that changes nothing for the other operand."
STORED_HINT = "Only a leaf may write to its .grad. Do your rules write to their operands?"
AGAIN_HINT = "Something from the first backward has survived outside the leaves."

COURSE = {**SQUARE, "c": matrix([3.2, 4.5], [6.1, 4.2])}
BOTH = "Matmul and add Grad"
lab.sample("Add Grad", built("a + b", frozen="b", watch="a"), ADD_HINT)
lab.sample("Add Grad", built("a + b", frozen="b", watch="b"), FROZEN_HINT)
lab.sample("Add Grad", built("a + a"), PATHS_HINT)
lab.sample("Matmul Grad", built("a @ b", frozen="b", watch="a"), PRODUCT_HINT)
lab.sample("Matmul Grad", built("a @ b", frozen="b", watch="b"), FROZEN_HINT)
lab.sample(
    "Matmul Grad", built("a @ b", frozen="b", again=True, flipped="b", watch="b"), PRODUCT_HINT
)
lab.sample(BOTH, built("(a + b) @ c", COURSE, watch="ab"), CHAIN_HINT)
lab.sample(BOTH, built("(a + b) @ c", COURSE, watch="c"), PRODUCT_HINT)

for topic, hint, formulas in [
    ("addition", ADD_HINT, ["a+b", "(a+b)+c", "c+(a+b)", "((a+b)+c)+d", "(a+b)+(c+d)"]),
    ("product", PRODUCT_HINT, ["a@b"]),
    ("chains", CHAIN_HINT, ["(a+b)@c", "(a@b)+c", "(a@b)@c", "c@(a@b)"]),
    ("same_operand", PATHS_HINT, ["a+a", "a@a"]),
    ("reused_leaves", PATHS_HINT, ["(a+b)+a", "a+(a+b)", "(a@b)+a"]),
    ("reused_results", PATHS_HINT, ["s=a+b;(s+c)+s", "s=a+b;s+s", "s=a@b;s+(s+c)"]),
]:
    for formula in formulas:
        lab.example(formula, built(formula), topic, hint)

for formula in ("a+b", "a@b"):
    twins = built(formula, {"a": A, "b": A})
    lab.example(f"{formula} twins", twins, "same_operand", "Equal values do not make one tensor.")
    for leaf in "ab":
        lab.example(f"{formula} {leaf} frozen", built(formula, frozen=leaf), "frozen", FROZEN_HINT)
lab.example("frozen late", built("a@b", flipped="b"), "frozen")
lab.example("frozen sum", built("(a+b)@c", frozen="ab"), "frozen", FROZEN_HINT)
lab.example("oblong frozen", built("(a@b)@c", OBLONG, frozen="c"), "mixed", FROZEN_HINT)
lab.example("oblong frozen deep", built("(a@b)@c", OBLONG, frozen="ab"), "mixed", FROZEN_HINT)

SHAPE_HINT = "Write down every shape. What arrives has the shape of the result, not of an operand."
lab.example("oblong sum", built("a+b", {"a": WIDE, "b": WIDE + 1}), "addition", SHAPE_HINT)
lab.example("oblong", built("a@b", OBLONG), "non_square", SHAPE_HINT)
lab.example("oblong chain", built("(a@b)@c", OBLONG), "mixed", SHAPE_HINT)
lab.example("decimals", built("a@b", {"a": A / 4, "b": B / 4}), "product", "Keep the decimals.")

for formula in ("(a+b)@c", "c+(a@b)"):
    lab.example(f"{formula} inner", built(formula, watch=["s1", "s2"]), "non_leaves", STORED_HINT)
for formula in ("(a+b)@c", "(a@b)+c"):
    lab.example(f"{formula} again", built(formula, again=True), "repeat", AGAIN_HINT)
WHOLE = {name: arr.astype(int) for name, arr in SQUARE.items()}
lab.example(
    "ints", built("(a+b)@c", WHOLE), "integers", "An int array cannot take floats in place."
)

# Evidence only: right solutions differ in what their rules do when called directly.
for op in "+@":
    lab.example(f"rule {op}", direct(rule, op=op, left=A, right=B))
    lab.example(f"rule {op} upstream", direct(rule, op=op, left=A, right=B, upstream=UPSTREAM))
    lab.example(f"rule {op} started", direct(rule, op=op, left=A, right=B, start=100))
    lab.example(f"traced {op}", direct(traced, op=op, left=A, right=B, upstream=UPSTREAM))
lab.example("rule oblong", direct(rule, op="@", left=WIDE, right=WIDER, upstream=np.ones((2, 4))))
lab.example("leaf started", direct(lone_leaf, arr=A, upstream=UPSTREAM, start=100))
lab.example("sharing", direct(sharing, left=A, right=B))
lab.example("twice", direct(twice, left=A, right=B))

lab.advisory(
    "The given code does not behave as it does in the skeleton. Please leave it as it is.",
    Case(given_code, left=A, right=B),
    given=True,
)
for text, case in {
    "Called directly, grad_matmul does not just return the pair of gradients.": Case(
        rule, op="@", left=A, right=B, upstream=UPSTREAM
    ),
    "Called directly, grad_add does not just return the pair of gradients.": Case(
        rule, op="+", left=A, right=B, upstream=UPSTREAM
    ),
    "A second backward with no zero_grad usually doubles the gradients. Yours does not.": Case(
        twice, left=A, right=B
    ),
    "backward on a leaf usually gives it a gradient of ones. Yours does not.": Case(
        lone_leaf, arr=A
    ),
    "backward(gradients) on the output does not start from those gradients.": Case(
        seeded, left=A, right=B, upstream=UPSTREAM
    ),
    "Mixing an int matrix with a float one goes wrong.": built(
        "a@b", {"a": WHOLE["a"], "b": B / 4}
    ),
    "Adding two vectors goes wrong.": built("a+b", {"a": A[0], "b": B[0]}),
}.items():
    lab.advisory(text, case)
