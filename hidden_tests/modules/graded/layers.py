"""The topics of the layers. Each case brings its own weights, and sets `training` itself."""

import numpy as np

from leafgrade.authoring import Case

from .. import cases
from ..cases import EARLIER_CALL, sides
from ..lab import lab
from ..probes import dropout, new_weights


@lab.topic(points=5, cases=6)
def new_linear(draw):
    """A new Linear layer.

    Its weight is a Parameter of shape (in, out), Xavier normal. Its bias is zeros, or None.
    """
    few, many = draw.integer(25, 40), draw.integer(150, 180)
    return draw.each(
        [
            Case(new_weights, fan_in=few, fan_out=many),
            Case(new_weights, fan_in=many, fan_out=few),
            Case(new_weights, fan_in=2 * few + 10, fan_out=many // 2),
            cases.new_linear(1, draw.integer(2, 30)),
            cases.new_linear(draw.integer(2, 30), 1),
            cases.new_linear(draw.integer(2, 5), draw.integer(6, 30), bias=False),
        ]
    )


@lab.topic(points=5, cases=6)
def linear(draw):
    """Linear, forward and back.

    The result is right with and without a bias, and gradients reach the input and the parameters.
    """
    sizes = [sides(draw, 3), (3, 3, 3), sides(draw, 3), (1, 2, 3), (2, 1, 3), (3, 2, 1)]
    rows, fan_in, fan_out = draw.each(sizes)
    shapes = {"X": (rows, fan_in), "W": (fan_in, fan_out), "G": (rows, fan_out)}
    values = {name: draw.array(shape) for name, shape in shapes.items()}
    bias = draw.array((fan_out,))
    options = [
        {"B": bias},
        {"B": bias, "before": EARLIER_CALL},
        {},
        {"B": 0 * bias},  # as in a new layer: it adds nothing, yet needs its gradient
        {"made_with_bias": True},
        {"B": bias, "made_with_bias": False},
    ]
    return cases.linear(**values, **draw.each(options))


def uneven_rows(draw, shape):
    """No row is nearly constant: there, rounding would be magnified."""
    steps = 3 * np.array(draw.shuffled(range(shape[-1])))
    return (draw.array(shape, -1, 1) + steps).round(6)


def norm_parameters(draw, x):
    return {"W": draw.array(x.shape[-1:]), "B": draw.array(x.shape[-1:])}


@lab.topic(points=4, cases=8)
def layer_norm(draw):
    """LayerNorm's result.

    It works along the last axis, with the biased variance, and eps under the root.
    """
    shapes = [(2, 3), (4,), (2, 2, 3), (2, 4), (3, 3), (1, 3), (2, 1, 2, 2), (2, 1)]
    x = uneven_rows(draw, draw.each(shapes))
    plain = {"X": x, **norm_parameters(draw, x)}
    options = [
        {"X": x},
        plain,
        plain | {"eps": 5},
        plain | {"X": (x / 1000).round(6)},  # so small that the default eps matters
        plain | {"before": EARLIER_CALL},
        plain | {"X": 0 * x + 1, "eps": 1},
        plain | {"before": ["layer.training = False"]},
        plain,
    ]
    return cases.layer_norm(**draw.each(options))


@lab.topic(points=4, cases=5)
def layer_norm_back(draw):
    """LayerNorm's gradients.

    They reach the weight, the bias and the input, also by way of the mean and the variance.
    """
    x = uneven_rows(draw, draw.each([(2, 3), (4,), (2, 2, 3), (3, 3), (2, 4)]))
    plain = {"X": x, **norm_parameters(draw, x)}
    options = [
        {"X": x},
        plain,
        plain | {"before": EARLIER_CALL},
        plain | {"eps": 5},
        plain | {"X": 0 * x + 1, "eps": 1},
    ]
    return cases.layer_norm(**draw.each(options), G=draw.array(x.shape, -9, 9))


@lab.topic(points=5, cases=5)
def dropping(draw):
    """Dropout in training.

    Each element is dropped with probability p, afresh each call. The rest are divided by 1 - p.
    """
    side = draw.integer(50, 70)
    return draw.each(
        [
            Case(dropout, p=0.2, shape=(side, 80)),
            Case(dropout, p=0.75, shape=(4, side, 5, 4)),
            Case(dropout, p=0.4, shape=(side * 80,)),
            Case(dropout, p=0, shape=(2, side, 3)),
            cases.lone_dropout(draw.integer(1, 99)),
        ]
    )


@lab.topic(points=2, cases=3)
def resting(draw):
    """Dropout in eval mode.

    While `training` is False, values and gradients pass unchanged.
    """
    shape = sides(draw, draw.each([2, 1, 3]))
    # The last line shows that the layer does not simply always rest.
    lines = [*cases.BACKWARD, "layer.training = True", "later = layer(Tensor(np.ones((20, 20))))"]
    watch = ["out.arr", "x.grad", "later.arr.min()"]
    p = draw.each([0.5, 0.25, 0.8])
    before = draw.each([[], [], ["layer.training = True", *EARLIER_CALL]])
    return cases.resting_dropout(p, lines, watch, before, X=draw.array(shape), G=draw.array(shape))


@lab.topic(points=2, cases=3)
def relu(draw):
    """The ReLU layer.

    Negative elements become 0, and pass no gradient back.
    """
    shape = draw.each([(3,), (2, 3), (2, 1, 2)])
    x = draw.array(shape, *draw.each([(1, 3), (20, 90, 1), (0.02, 0.09, 0.01)]))
    return cases.relu(X=np.stack([x, -x]), G=draw.array((2, *shape)))


@lab.topic(points=4, cases=6)
def sequential(draw):
    """Sequential's result.

    Layers run in the order given, however many there are, and one that is listed twice runs twice.
    """
    layers = draw.each(
        [
            ", ".join(draw.shuffled(["double", "add_one", "square"])),
            "add_one, double, add_one",
            "Sequential(add_one, square), double",
            ", ".join(["add_one"] * 10 + ["double"]),  # as text, "10" sorts before "2"
            "square",
            "",
        ]
    )
    shape = sides(draw, 2, 1)
    return cases.sequential(
        layers, draw.each([EARLIER_CALL, []]), X=draw.array(shape), G=draw.array(shape)
    )
