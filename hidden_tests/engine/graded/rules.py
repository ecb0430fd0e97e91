"""The topics about the rules. Each calls one part of a file directly."""

import math

import numpy as np

from leafgrade.authoring import Case

from ..lab import lab
from ..probes import rule, unbroadcast


def oblong(draw, ndim=2):
    """A shape whose sides all differ."""
    return tuple(draw.shuffled(range(2, max(ndim, 2) + 2))[:ndim])


def distinct(draw, shape):
    """Numbers that all differ, so that none can take another's place. The third is 0."""
    steps = [2, -3, 0, 3, -2, *range(4, 40)][: math.prod(shape)]
    return (np.array(draw.shuffled(steps)) * draw.number(1.1, 1.9)).round(1).reshape(shape)


def each_element(draw, formula, *operands, size=3, frozen=""):
    # Of both signs, and never so small that it hides a wrong slope.
    shape = operands[0].shape
    upstream = draw.array(shape, size / 3, size)
    upstream.flat[1::2] *= -1
    return Case(
        rule, formula=formula, upstream=upstream, frozen=frozen, **dict(zip("ab", operands))
    )


def starting_with(arr, *values):
    """As many of `values` as there is room for."""
    arr.flat[: len(values)] = values[: arr.size]
    return arr


def frozen_if_bare(shape):
    """One case tries two rare things: operands that have no axes are also frozen."""
    return "" if shape else "ab"


def reduction(draw, name):
    # Where sides are equal, putting back the wrong axis raises no error.
    shape, options = draw.each(
        [(oblong(draw), {"axis": axis}) for axis in (None, 0, 1, -1)]
        + [(oblong(draw), {"axis": axis, "keepdims": True}) for axis in (None, 0, -1)]
        + [((2, 2, 2), {"axis": axis}) for axis in (-2, (-2, -1), (1, 0))]
        + [((3, 2, 2), {"axis": (0, -1)}), ((2, 2, 2, 2), {"axis": (-1, 0, -3)})]
        + [((2, 1, 3), {"axis": (-1, 0), "keepdims": True}), ((1, 3, 2), {"axis": (2,)})]
        + [((2, 1, 2), {"axis": 1}), ((2, 3), {"axis": (0, 1)})]
        + [((3,), {"axis": 0}), ((), {"axis": None})]
    )
    a = draw.array(shape)
    formula = f"a.{name}({', '.join(f'{key}={value}' for key, value in options.items())})"
    upstream = distinct(draw, a.sum(**options).shape)
    return Case(rule, formula=formula, upstream=upstream, frozen=frozen_if_bare(shape), a=a)


@lab.topic(points=4, cases=6)
def signs(draw):
    """Add, subtract and negate.

    The rules for a + b, a - b and -a.
    """
    formula, count = draw.each([("a + b", 2), ("a - b", 2), ("-a", 1)])
    shape = draw.each([(2, 1, 3), ()])
    operands = [draw.array(shape) for _ in range(count)]
    return each_element(draw, formula, *operands, frozen=frozen_if_bare(shape))


@lab.topic(points=2, cases=7)
def numbers(draw):
    """Adding and scaling by a number.

    The rules for a + 2 and a * 2, with any number.
    """
    large, small = draw.integer(20, 90), draw.number(0.2, 0.8)
    formula, shape = draw.each(
        [(f"a {op} {large}", (2, 1, 3)) for op in "+*"]
        + [(f"a {op} -{small}", ()) for op in "+*"]
        + [("a + 0", (2,)), ("a * 0", (2,)), (f"a * {small}", (2, 2))]
    )
    a = starting_with(draw.array(shape), 0)
    return each_element(draw, formula, a, frozen=frozen_if_bare(shape))


@lab.topic(points=3, cases=3)
def multiplication(draw):
    """Multiplication.

    The rule for a * b, element by element. An operand may hold zeros.
    """
    shape = draw.each([(2, 1, 3), (2, 2), ()])
    a = starting_with(draw.array(shape), draw.number(1, 3), 0, -1.5)
    b = starting_with(draw.array(shape), draw.number(-3, -1), 2.5, 0)
    return each_element(draw, "a * b", a, b, frozen=frozen_if_bare(shape))


@lab.topic(points=3, cases=3)
def division(draw):
    """Division.

    The rule for a / b, for the numerator, which may hold zeros, and for the denominator.
    """
    shape = draw.each([(2, 1, 3), (2, 2), ()])
    a = starting_with(draw.array(shape), draw.number(1, 3), 0, -1.5)
    b = starting_with(draw.array(shape, 0.5, 3), draw.number(-3, -1), 2, 0.1)
    return each_element(draw, "a / b", a, b, frozen=frozen_if_bare(shape))


@lab.topic(points=3, cases=10)
def powers(draw):
    """Powers.

    The rule for a ** n, where n is any number: also 0, negative or a fraction.
    """
    exponent, shape = draw.each(
        [(n, oblong(draw)) for n in (2.0, 3, 1, 0, -2, -1, -1.5)]
        + [(0.5, (2, 1, 2)), (2.5, ()), (0, ())]
    )
    a = draw.array(shape, 0.5, 3)
    if exponent == int(exponent):
        starting_with(a, -2, 0 if exponent >= 0 else 2)
    elif exponent == 0.5:
        starting_with(a, 0.01)
    return each_element(draw, f"a ** {exponent}", a, frozen=frozen_if_bare(shape))


@lab.topic(points=10, cases=16)
def broadcasting(draw):
    """Undoing broadcasting.

    unbroadcast returns the gradient of the operand before numpy added axes and stretched others.
    """
    m, n = oblong(draw)
    large, shape = draw.each(
        [((m, n), small) for small in [(n,), (m, 1), (1, n), (), (1,), (m, n)]]
        + [((2, 2, 2), small) for small in [(2,), (2, 1), (1, 2, 1)]]
        + [((1, m, n), (m, n)), ((2, m, n), (1, n)), ((2, 1, n), (1, 1))]
        + [((2, 2, 2), (2, 1, 2)), ((2, 1, 2, 2, 2), (2, 1)), ((1, 1), (1,)), ((), ())]
    )
    return Case(unbroadcast, gradient=distinct(draw, large), shape=shape)


def product(draw, left, right, frozen=""):
    a, b = draw.array(left), draw.array(right)
    upstream = distinct(draw, np.shape(a @ b))
    return Case(rule, formula="a @ b", upstream=upstream, frozen=frozen, a=a, b=b)


@lab.topic(points=3, cases=7)
def matrix_products(draw):
    """Matrix products.

    The rule for a @ b, where both are matrices, square or not.
    """
    m, k, n = draw.each(
        [oblong(draw, 3), (2, 2, 2), (1, 3, 2), (2, 3, 1), (2, 1, 3), (2, 3, 2), (1, 2, 1)]
    )
    return product(draw, (m, k), (k, n), frozen="ab" if m == k == n else "")


@lab.topic(points=4, cases=9)
def vector_products(draw):
    """Products with vectors.

    The rule for a @ b, where a, b or both are vectors. Each gradient has its operand's shape.
    """
    m, k = oblong(draw)
    plain = [((m, k), (k,)), ((k,), (k, m))]
    frozen = [((k,), (k,), "ab"), ((k, k), (k,), "ab"), ((k,), (k, k), "ab")]
    thin = [((1, k), (k,)), ((k,), (k, 1)), ((m, 1), (1,)), ((1,), (1, m))]
    return product(draw, *draw.each(plain + frozen + thin))


@lab.topic(points=3, cases=8)
def transposing(draw):
    """Transpose.

    The rule for a.transpose(...), with any order of any number of axes.
    """
    few = [(oblong(draw), (1, 0)), ((2, 2), (0, 1)), ((3,), (0,)), ((), ())]
    three = [((2, 2, 2), (1, 2, 0)), ((3, 1, 2), (2, 0, 1)), ((2, 3, 2), (0, 2, 1))]
    shape, axes = draw.each([*few, *three, ((2, 2, 1, 2, 2), (1, 3, 0, 4, 2))])
    a = draw.array(shape)
    upstream = distinct(draw, a.transpose(axes).shape)
    formula = f"a.transpose({', '.join(map(str, axes))})"
    return Case(rule, formula=formula, upstream=upstream, frozen=frozen_if_bare(shape), a=a)


@lab.topic(points=2, cases=5)
def reshaping(draw):
    """Reshape and flatten.

    The rule for a.reshape(...) and a.flatten().
    """
    m, n = oblong(draw)
    formula, shape, result = draw.each(
        [
            (f"a.reshape({n}, -1)", (m, n), (n, m)),
            ("a.flatten()", (m, n), (m * n,)),
            ("a.flatten(1)", (m, 1, 2, n), (m, 2 * n)),
            ("a.reshape(2, 2)", (4,), (2, 2)),
            ("a.reshape(1, 1)", (), (1, 1)),
        ]
    )
    upstream, a = distinct(draw, result), draw.array(shape)
    return Case(rule, formula=formula, upstream=upstream, frozen=frozen_if_bare(shape), a=a)


@lab.topic(points=5, cases=18)
def sums(draw):
    """Sums over axes.

    The rule for a.sum(axis, keepdims). The axis is None, a number, perhaps negative, or a tuple.
    """
    return reduction(draw, "sum")


@lab.topic(points=3, cases=18)
def means(draw):
    """Means over axes.

    The rule for a.mean(axis, keepdims). The axis is None, a number, perhaps negative, or a tuple.
    """
    return reduction(draw, "mean")


@lab.topic(points=3, cases=4)
def exp_and_log(draw):
    """Exp and log.

    The rules for a.exp() and a.log().
    """
    formula, lowest, extremes = draw.each(
        [("a.exp()", -1, (5, -5, 0)), ("a.log()", 0.1, (0.004, 20))]
    )
    shape = draw.each([(2, 1, 3), (2, 1, 3), (), ()])
    a = starting_with(draw.array(shape, lowest, 3), *(extremes if shape else ()))
    return each_element(draw, formula, a, frozen=frozen_if_bare(shape))


@lab.topic(points=4, cases=6)
def squashing(draw):
    """Sigmoid and tanh.

    The rules for a.sigmoid() and a.tanh(), with no NaN even for inputs as far out as 1000.
    """
    shape, special = draw.each(
        [((2, 1, 3), (0, 5, -5, 3)), ((3, 2), (-1000, 1000, -40, 40)), ((), ())]
    )
    a = starting_with(draw.array(shape, -2, 2), *special)
    formula = draw.each(["a.sigmoid()", "a.tanh()"])
    return each_element(draw, formula, a, size=30, frozen=frozen_if_bare(shape))


@lab.topic(points=4, cases=9)
def rectifiers(draw):
    """Relu, leaky relu and elu.

    Their rules, on both sides of 0, at 0, and for inputs as far out as 1000.
    """
    formulas = ["a.relu()", "a.leaky_relu()", "a.elu()"]
    kinds = [
        ((2, 1, 3), (0, -1, 0.5, 0.001, -0.001), 1),
        ((2, 3), (0, -4, 0.5, 1000, -1000), -1),
        ((), (), 1),
    ]
    formula, (shape, special, sign) = draw.each([(f, kind) for f in formulas for kind in kinds])
    a = starting_with(draw.array(shape), *special)
    if not shape and formula == "a.relu()":
        a = np.array(abs(a))  # below 0, a rule that gives up on it would be right by luck
    # Large enough to show a slope of 0.01, and of both signs on both sides of 0.
    upstream = np.array(draw.array(shape, 10, 50, 1) * sign)
    return Case(rule, formula=formula, upstream=upstream, frozen=frozen_if_bare(shape), a=a)
