"""Cases that call one of the seven functions on plain arrays."""

import math
from typing import NamedTuple

import numpy as np

from leafgrade.authoring import Case

from .probes import call


class Layout(NamedTuple):
    """Where the windows lie. Each field is a pair: along the height, then along the width."""

    size: tuple[int, int]
    kernel: tuple[int, int]
    stride: tuple[int, int]
    padding: tuple[int, int]

    @property
    def out(self):
        return tuple((size + 2 * p - k) // s + 1 for size, k, s, p in zip(*self))


def calling(function, layout, values, x=None, images=1, channels=1, filters=1, again=False):
    """`values(shape)` makes each array that is not given."""
    is_conv = function.startswith("conv2d")
    arguments = {}
    if "grad" in function:
        arguments["upstream"] = values((images, filters if is_conv else channels, *layout.out))
    shape = (images, channels, *layout.size)
    arguments["x"] = values(shape) if x is None else np.array(x, dtype=float).reshape(shape)
    if is_conv:
        arguments["weight"] = values((filters, channels, *layout.kernel))
    else:
        arguments["kernel"] = layout.kernel
    arguments.update(stride=layout.stride, padding=layout.padding)
    return Case(call, function=function, arguments=arguments, **({"again": True} if again else {}))


def drawn_call(draw, function, layouts, x=None):
    """The `layouts` in turn. `x(draw, shape)` makes the images.

    The second case is made between two other calls, to show up whatever is remembered.
    """
    layout = draw.each(layouts)
    images, channels, filters = draw.each([(2, 1, 3), (1, 2, 1), (2, 3, 2), (1, 1, 1), (1, 2, 2)])
    x = x and x(draw, (images, channels, *layout.size))
    again = layout is layouts[1]
    return calling(function, layout, draw.array, x, images, channels, filters, again)


def distinct(draw, shape):
    """Positive and negative, and no two alike."""
    size = math.prod(shape)
    order = np.argsort(draw.array((size,), 1, 1000, 1), kind="stable")
    return (order - size // 2).reshape(shape) / 2


def negative(draw, shape):
    """All below 0, and no two alike. The lowest is in the corner, where it can meet the border."""
    x = distinct(draw, shape)
    x.flat[0] = x.min() - 1
    return x - x.max() - 1


def very_negative(draw, shape):
    """Whole numbers down to -2**24, the furthest that float32 counts in ones."""
    x = negative(draw, shape)
    return 2000 * (x - x.min()) - 2**24 + 2


def close(draw, shape):
    """Nearly equal, yet no two alike, even in float32."""
    return 256 + distinct(draw, shape) / 4096


def tied(draw, shape):
    """Few values. The first window's maxima lie where rows and columns disagree on the first."""
    x = draw.array(shape, 1, 3, 1)
    x[0, 0, 0, 0], x[0, 0, 0, 1], x[0, 0, 1, 0] = 1, 3, 3
    return x


def constant(draw, shape):
    """Each window has a winner of its own, its first element, even where windows overlap."""
    return np.full(shape, draw.number())
