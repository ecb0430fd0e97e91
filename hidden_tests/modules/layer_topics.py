"""The topics of the layers. Each case brings its own weights, and sets `training` itself."""

import numpy as np

from leafgrade.authoring import Case

from . import scripts
from .probes import dropout, new_weights
from .scripts import sides
from .topics import lab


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
            scripts.new_linear(draw.integer(1, 5), draw.integer(6, 9)),
            scripts.new_linear(draw.integer(6, 9), draw.integer(1, 5)),
            scripts.new_linear(draw.integer(1, 5), draw.integer(6, 9), bias=False),
        ]
    )


@lab.topic(points=5, cases=6)
def linear(draw):
    """Linear, forward and back.

    The result is right with and without a bias, and gradients reach the input and the parameters.
    """
    rows, fan_in, fan_out = sides(draw, 3, draw.each([2, 1]))
    shapes = {"X": (rows, fan_in), "W": (fan_in, fan_out), "G": (rows, fan_out)}
    shapes.update(draw.each([{"B": (fan_out,)}, {"B": (fan_out,)}, {}]))
    return scripts.linear(**{name: draw.array(shape) for name, shape in shapes.items()})


def uneven_rows(draw):
    """No row is nearly constant: there, rounding would be magnified."""
    size = draw.integer(3, 4)
    shape = (*draw.each([(2,), (), (2, 2)]), size)
    return draw.array(shape, -1, 1) + 3 * np.array(draw.shuffled(range(size)))


@lab.topic(points=4, cases=8)
def layer_norm(draw):
    """LayerNorm's result.

    It works along the last axis, with the biased variance, and eps under the root.
    """
    x = uneven_rows(draw)
    x, eps = draw.each([(x, None), (x, None), (x, 5), (x / 1000, None), (x, None), (0 * x + 1, 1)])
    size = x.shape[-1:]
    return scripts.layer_norm(eps, X=x.round(6), W=draw.array(size), B=draw.array(size))


@lab.topic(points=4, cases=6)
def layer_norm_back(draw):
    """LayerNorm's gradients.

    They reach the weight, the bias and the input, also by way of the mean and the variance.
    """
    x = uneven_rows(draw)
    size = x.shape[-1:]
    return scripts.layer_norm(
        X=x.round(6), W=draw.array(size), B=draw.array(size), G=draw.array(x.shape, -9, 9)
    )


@lab.topic(points=5, cases=4)
def dropping(draw):
    """Dropout in training.

    Each element is dropped with probability p, afresh each call. The rest are divided by 1 - p.
    """
    p = draw.each([0.2, 0.75, 0.4, 0])
    side = draw.integer(50, 70)
    return Case(dropout, p=p, shape=draw.each([(side, 80), (8, side, 10), (side * 80,)]))


@lab.topic(points=2, cases=4)
def resting(draw):
    """Dropout in eval mode.

    While `training` is False, values and gradients pass unchanged.
    """
    shape = sides(draw, 2)
    # The last line shows that the layer does not simply always rest.
    lines = [*scripts.BACKWARD, "layer.training = True", "later = layer(Tensor(np.ones((20, 20))))"]
    watch = ["out.arr", "x.grad", "later.arr.min()"]
    p = draw.each([0.5, 0.25, 0.8])
    return scripts.resting_dropout(p, lines, watch, X=draw.array(shape), G=draw.array(shape))


@lab.topic(points=2, cases=3)
def relu(draw):
    """The ReLU layer.

    Negative elements become 0, and pass no gradient back.
    """
    shape = draw.each([(3,), (2, 3), (2, 1, 2)])
    x = draw.array(shape, 1, 3)
    return scripts.relu(X=np.stack([x, -x]), G=draw.array((2, *shape)))


@lab.topic(points=4, cases=5)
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
        ]
    )
    shape = sides(draw, 2, 1)
    return scripts.sequential(layers, X=draw.array(shape), G=draw.array(shape))
