"""The ungraded cases of `engine`. Each example isolates one cause."""

import numpy as np

from leafgrade.authoring import Case

from . import cases
from .cases import BACKWARD, TREES, chain, doublings, lines_of, script
from .lab import lab
from .probes import given_code, rule, unbroadcast


def array(values):
    return np.array(values, dtype=float)


def of_rule(name, topic, formula, upstream, *operands, hint="", frozen=""):
    arrays = dict(zip("ab", map(array, operands)))
    case = Case(rule, formula=formula, upstream=array(upstream), frozen=frozen, **arrays)
    lab.example(name, case, topic, hint)


# With these, no two likely mistakes give the same numbers.
A, B, UP = [2, 3], [4, 5], [7, -6]
WIDE, SQUARE, OTHER = [[1, 2, 3], [4, 2, 7]], [[1, 2], [3, 5]], [[2, 7], [4, 3]]

of_rule("add", "signs", "a + b", UP, A, B)
of_rule("sub", "signs", "a - b", UP, A, B)
of_rule("neg", "signs", "-a", UP, A)
of_rule("shift", "numbers", "a + 4", UP, A, hint="Does the number change how fast a + 4 rises?")
of_rule("scale", "numbers", "a * 4", UP, A)
of_rule("mul", "multiplication", "a * b", UP, A, B)
of_rule("mul by 0", "multiplication", "a * b", UP, [0, 3], [4, 0])
of_rule("mul frozen", "multiplication", "a * b", UP, A, B, frozen="ab")
of_rule("div", "division", "a / b", UP, [6, 3], [2, 5])
of_rule("div of 0", "division", "a / b", UP, [0, 3], [2, 5])
of_rule("pow", "powers", "a ** 3", UP, [2, 5])
of_rule("pow of 0", "powers", "a ** 2", UP, [0, -3])
of_rule("pow 0", "powers", "a ** 0", UP, [0, 3], hint="a ** 0 is 1 everywhere, also where a is 0.")

SHAPES_HINT = "Write down the shapes of upstream and of both gradients first."
of_rule("matmul square", "matrix_products", "a @ b", [[2, 3], [1, 6]], SQUARE, OTHER)
of_rule("matmul", "matrix_products", "a @ b", [[2], [3]], WIDE, [[1], [5], [2]], hint=SHAPES_HINT)
of_rule("matrix@vector", "vector_products", "a @ b", UP, WIDE, [1, 5, 2], hint=SHAPES_HINT)
of_rule("vector@matrix", "vector_products", "a @ b", [1, 5, 2], A, WIDE, hint=SHAPES_HINT)
of_rule("vector@vector", "vector_products", "a @ b", 7, A, B, hint=SHAPES_HINT)

CUBE = np.arange(1, 9).reshape(2, 2, 2)
of_rule("transpose", "transposing", "a.transpose()", OTHER, SQUARE)
of_rule("transpose 3", "transposing", "a.transpose(1, 2, 0)", CUBE, CUBE)
of_rule("flatten", "reshaping", "a.flatten()", [2, 7, 4, 3], SQUARE)

for name, topic in [("sum", "sums"), ("mean", "means")]:
    of_rule(name, topic, f"a.{name}()", 12, WIDE)
    of_rule(f"{name} 0", topic, f"a.{name}(axis=0)", [6, 12, 18], WIDE)
    of_rule(f"{name} 1", topic, f"a.{name}(axis=1)", [4, 12], SQUARE)
    of_rule(f"{name} -1", topic, f"a.{name}(axis=-1)", [4, 12], SQUARE)
    of_rule(f"{name} kept", topic, f"a.{name}(axis=1, keepdims=True)", [[6], [12]], WIDE)
    of_rule(f"{name} tuple", topic, f"a.{name}(axis=(0, 2))", [4, 12], CUBE)
    of_rule(f"{name} negative tuple", topic, f"a.{name}(axis=(-2, -1))", [4, 12], CUBE)
    of_rule(f"{name} unsorted tuple", topic, f"a.{name}(axis=(1, 0))", [4, 12], CUBE)

FAR_HINT = "exp overflows to infinity above 709, and infinity times 0 is NaN."
of_rule("exp", "exp_and_log", "a.exp()", UP, [1, -1])
of_rule("log", "exp_and_log", "a.log()", UP, A)
of_rule("sigmoid", "squashing", "a.sigmoid()", [70, -60], [2, -1])
of_rule("tanh", "squashing", "a.tanh()", [70, -60], [2, -1])
of_rule("sigmoid far", "squashing", "a.sigmoid()", UP, [-900, 900], hint=FAR_HINT)
of_rule("tanh far", "squashing", "a.tanh()", UP, [-900, 900], hint=FAR_HINT)
for name in ["relu", "leaky_relu", "elu"]:
    of_rule(name, "rectifiers", f"a.{name}()", [70, -60, 50, -40], [2, 3, -1, -2])
of_rule("relu at 0", "rectifiers", "a.relu()", [70], [0])
of_rule("leaky_relu at 0", "rectifiers", "a.leaky_relu()", [70], [0])
of_rule("elu far", "rectifiers", "a.elu()", UP, [-900, 900], hint=FAR_HINT)

for name, gradient, shape in [
    ("added axis", WIDE, (3,)),
    ("stretched axis", WIDE, (2, 1)),
    ("two added axes", [WIDE, WIDE[::-1]], (3,)),
    ("added and stretched", CUBE, (2, 1)),
]:
    lab.example(name, Case(unbroadcast, gradient=array(gradient), shape=shape), "broadcasting")


def small(lines, **options):
    return script(lines, lambda name: array([1, 5] if name == "upstream" else A), **options)


def of_walk(name, topic, lines, hint="", **options):
    lab.example(name, small(lines, **options), topic, hint)


WAIT_HINT = "A tensor may pass its gradient on only when every one of its users has sent a share."
of_walk("ones", "trees", lines_of(TREES[0], "out.backward()"))
of_walk("one step", "trees", lines_of(TREES[0]))
of_walk("two steps", "trees", lines_of(TREES[1]))
of_walk("lone leaf", "trees", ["a.backward(upstream)"])
of_walk("same operand", "sharing", lines_of(cases.SAME_OPERAND))
of_walk("leaf twice", "sharing", lines_of(cases.LEAF_TWICE))
of_walk("shared array", "sharing", lines_of(cases.SHARED_ARRAY))
of_walk("even diamond", "sharing", lines_of(cases.EVEN_DIAMOND), WAIT_HINT)
of_walk("short side left", "sharing", lines_of(cases.SHORT_SIDE_LEFT), WAIT_HINT)
of_walk("short side right", "sharing", lines_of(cases.SHORT_SIDE_RIGHT), WAIT_HINT)
of_walk("doublings", "once", doublings(3), watch=["a.grad", "len(mixes_stepped)"])
of_walk("long chain", "depth", chain(121))
lab.example(
    "work on two chains",
    cases.two_chains(1.0),
    "depth",
    "Do you search a long list for each tensor?",
)
of_walk("frozen", "frozen", lines_of(TREES[0]), frozen="a")
of_walk("non-leaf", "non_leaves", lines_of(TREES[1]), watch=["s.grad", "b.grad"])
of_walk("twice", "accumulation", lines_of(TREES[0], f"{BACKWARD}; out.backward(3 * upstream)"))
of_walk("again", "accumulation", lines_of(TREES[1], f"{BACKWARD}; a.zero_grad(); {BACKWARD}"))
of_walk("(a+b)+a", "together", lines_of("out = (a + b) + a"))

lab.advisory(
    "The given code behaves differently from the skeleton's. The later labs rely on it.",
    Case(given_code),
    given=True,
)
