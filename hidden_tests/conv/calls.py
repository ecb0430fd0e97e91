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


def calling(function, layout, values, x=None, images=1, channels=1, filters=1):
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
    return Case(call, function=function, arguments=arguments)


def drawn_call(draw, function, settings, x=None):
    """The (kernel, stride, padding) of `settings` in turn, on images that are never square.

    `x(draw, shape)` makes the images. Every other case leaves rows or columns over, if it can.
    """
    kernel, stride, padding = draw.each(settings)
    size = []
    for k, s, p, spare in zip(kernel, stride, padding, draw.each([(1, 1), (0, 0), (1, 0), (0, 1)])):
        fitted = k + s * draw.integer(1, 2) - 2 * p
        while fitted < 2:
            fitted += s
        size.append(fitted + spare * (s - 1))
    if size[0] == size[1]:
        size[1] += stride[1]
    images, channels, filters = draw.each([(2, 1, 3), (1, 3, 2), (2, 2, 1), (1, 1, 1), (1, 2, 2)])
    x = x and x(draw, (images, channels, *size))
    layout = Layout(tuple(size), kernel, stride, padding)
    return calling(function, layout, draw.array, x, images, channels, filters)


def distinct(draw, shape):
    """Positive and negative, and no two alike."""
    size = math.prod(shape)
    order = np.argsort(draw.array((size,), 1, 1000, 1), kind="stable")
    return (order - size // 2).reshape(shape) / 2


def negative(draw, shape):
    """All below 0, some far below, and no two alike."""
    x = distinct(draw, shape)
    return x - x.max() - draw.each([1, 1, 700])


def few_values(draw, shape):
    return draw.array(shape, 1, 3, 1) - 1
