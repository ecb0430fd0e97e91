"""The lab `engine`, and its topics about the rules. Each calls one part of a file directly."""

import numpy as np

from leafgrade.authoring import Case, Lab

from .probes import rule, unbroadcast

lab = Lab("An autograd engine", tolerance=0.015, cpu_seconds=1, memory_mb=256, seed=90413)


def oblong(draw, ndim=2):
    """A shape whose sides all differ."""
    return tuple(draw.shuffled(range(2, max(ndim, 2) + 2))[:ndim])


def each_element(draw, formula, *operands, size=3):
    upstream = draw.array(operands[0].shape, -size, size)
    return Case(rule, formula=formula, upstream=upstream, **dict(zip("ab", operands)))


def starting_with(arr, *values):
    arr.flat[: len(values)] = values
    return arr


def reduction(draw, name):
    # On a cube, putting back the wrong axis raises no error.
    shape, options = draw.each(
        [(oblong(draw), {"axis": axis}) for axis in (None, 0, 1, -1)]
        + [(oblong(draw), {"axis": axis, "keepdims": True}) for axis in (None, 0, -1)]
        + [((2, 2, 2), {"axis": -2}), ((3, 2, 2), {"axis": (0, -1)}), ((3,), {"axis": 0})]
        + [((2, 1, 3), {"axis": (2, 0), "keepdims": True}), ((1, 3, 2), {"axis": 2})]
    )
    a = draw.array(shape)
    formula = f"a.{name}({', '.join(f'{key}={value}' for key, value in options.items())})"
    return Case(rule, formula=formula, upstream=draw.array(a.sum(**options).shape, 2, 9), a=a)


@lab.topic(points=4, cases=6)
def signs(draw):
    """Add, subtract and negate.

    The rules for a + b, a - b and -a.
    """
    formula, count = draw.each([("a + b", 2), ("a - b", 2), ("-a", 1)])
    shape = oblong(draw, draw.each([2, 1]))
    return each_element(draw, formula, *[draw.array(shape) for _ in range(count)])


@lab.topic(points=2, cases=4)
def numbers(draw):
    """Adding and scaling by a number.

    The rules for a + 2 and a * 2, with any number.
    """
    formula = f"a {draw.each('+*')} {draw.number(2, 5) * draw.each([1, 1, -1, -1])}"
    return each_element(draw, formula, draw.array(oblong(draw)))


@lab.topic(points=3, cases=3)
def multiplication(draw):
    """Multiplication.

    The rule for a * b, element by element. An operand may hold zeros.
    """
    shape = oblong(draw, draw.each([2, 1]))
    a, b = starting_with(draw.array(shape), 0), draw.array(shape)
    return each_element(draw, "a * b", *draw.each([(a, b), (b, a)]))


@lab.topic(points=3, cases=3)
def division(draw):
    """Division.

    The rule for a / b, for the numerator, which may hold zeros, and for the denominator.
    """
    shape = oblong(draw)
    b = draw.array(shape, 0.5, 3) * np.sign(draw.array(shape))
    return each_element(draw, "a / b", starting_with(draw.array(shape), 0), b)


@lab.topic(points=3, cases=7)
def powers(draw):
    """Powers.

    The rule for a ** n, where n is any number: also 0, negative or a fraction.
    """
    exponent = draw.each([2, 3, 1, 0, -2, 0.5, -1.5])
    a = draw.array(oblong(draw), 0.5, 3)
    if exponent == int(exponent):
        starting_with(a, -2, 0 if exponent >= 0 else 2)
    return each_element(draw, f"a ** {exponent}", a)


@lab.topic(points=10, cases=12)
def broadcasting(draw):
    """Undoing broadcasting.

    unbroadcast returns the gradient of the operand before numpy added axes and stretched others.
    """
    m, n = oblong(draw)
    large, shape = draw.each(
        [((m, n), small) for small in [(n,), (m, 1), (1, n), (), (1,), (m, n)]]
        + [((2, 2, 2), small) for small in [(2,), (2, 1), (1, 2, 1)]]
        + [((1, m, n), (m, n)), ((2, m, n), (1, n)), ((2, 1, n), (1, 1))]
    )
    return Case(unbroadcast, gradient=draw.array(large, 1, 9), shape=shape)


def product(draw, left, right):
    a, b = draw.array(left), draw.array(right)
    return Case(rule, formula="a @ b", upstream=draw.array(np.shape(a @ b), 2, 4), a=a, b=b)


@lab.topic(points=3, cases=5)
def matrix_products(draw):
    """Matrix products.

    The rule for a @ b, where both are matrices, square or not.
    """
    m, k, n = draw.each([oblong(draw, 3), (2, 2, 2), (1, 3, 2), (2, 3, 1), (2, 1, 3)])
    return product(draw, (m, k), (k, n))


@lab.topic(points=4, cases=7)
def vector_products(draw):
    """Products with vectors.

    The rule for a @ b, where a, b or both are vectors. Each gradient has its operand's shape.
    """
    m, k = oblong(draw)
    shapes = [((m, k), (k,)), ((k,), (k, m)), ((k,), (k,)), ((k, k), (k,)), ((k,), (k, k))]
    return product(draw, *draw.each([*shapes, ((1, k), (k,)), ((k,), (k, 1))]))


@lab.topic(points=3, cases=5)
def transposing(draw):
    """Transpose.

    The rule for a.transpose(...), with any order of any number of axes.
    """
    shape, axes = draw.each(
        [
            (oblong(draw), (1, 0)),
            ((2, 2, 2), (1, 2, 0)),
            ((3, 1, 2), (2, 0, 1)),
            ((2, 3, 2), (0, 2, 1)),
            ((2, 1, 3, 2), (0, 2, 3, 1)),
        ]
    )
    a = draw.array(shape)
    upstream = draw.array(a.transpose(axes).shape)
    return Case(rule, formula=f"a.transpose{axes}", upstream=upstream, a=a)


@lab.topic(points=2, cases=3)
def reshaping(draw):
    """Reshape and flatten.

    The rule for a.reshape(...) and a.flatten().
    """
    m, n = oblong(draw)
    formula, shape, result = draw.each(
        [
            (f"a.reshape({n}, -1)", (m, n), (n, m)),
            ("a.flatten()", (m, n), (m * n,)),
            ("a.flatten(1)", (m, 2, n), (m, 2 * n)),
        ]
    )
    return Case(rule, formula=formula, upstream=draw.array(result), a=draw.array(shape))


@lab.topic(points=5, cases=12)
def sums(draw):
    """Sums over axes.

    The rule for a.sum(axis, keepdims). The axis is None, a number, perhaps negative, or a tuple.
    """
    return reduction(draw, "sum")


@lab.topic(points=3, cases=12)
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
    formula, lowest = draw.each([("a.exp()", -3), ("a.log()", 0.1)])
    return each_element(draw, formula, draw.array(oblong(draw), lowest, 3))


@lab.topic(points=4, cases=4)
def squashing(draw):
    """Sigmoid and tanh.

    The rules for a.sigmoid() and a.tanh(), with no NaN even for inputs as far out as 1000.
    """
    a = starting_with(draw.array(oblong(draw), -2, 2), *draw.each([(0,), (0,), *[(-900, 900)] * 2]))
    return each_element(draw, draw.each(["a.sigmoid()", "a.tanh()"]), a, size=9)


@lab.topic(points=4, cases=6)
def rectifiers(draw):
    """Relu, leaky relu and elu.

    Their rules, on both sides of 0, at 0, and for inputs as far out as 1000.
    """
    formula = draw.each(["a.relu()", "a.leaky_relu()", "a.elu()"])
    a = starting_with(draw.array(oblong(draw)), 0, -1, 0.5, *draw.each([(), (900, -900)]))
    # Large enough to show a slope of 0.01, and of both signs on both sides of 0.
    upstream = draw.array(a.shape, 10, 50, 1) * draw.each([1, -1])
    return Case(rule, formula=formula, upstream=upstream, a=a)
