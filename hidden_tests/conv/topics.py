"""The graded topics of `conv`. Each calls one part of the file alone, but for the last."""

import numpy as np

from leafgrade.authoring import Case

from . import probes
from .cases import Layout, close, constant, distinct, drawn_call, negative, tied, very_negative
from .lab import lab

# Each layout is the image's size, the kernel, the stride and the padding.
PLAIN = [
    Layout((3, 4), (2, 2), (1, 1), (0, 0)),
    Layout((5, 4), (3, 3), (1, 1), (0, 0)),
    Layout((3, 3), (2, 2), (1, 1), (0, 0)),
    Layout((3, 3), (3, 3), (1, 1), (0, 0)),  # one window
    Layout((1, 3), (1, 1), (1, 1), (0, 0)),
]
STRIDED = [
    Layout((4, 6), (3, 3), (2, 2), (1, 1)),  # a row and a column of the border are left over
    Layout((2, 5), (2, 3), (1, 2), (1, 0)),
    Layout((6, 2), (3, 2), (2, 1), (0, 2)),
    Layout((7, 6), (2, 2), (3, 3), (0, 0)),  # gaps between windows, and rows left over
    Layout((2, 3), (1, 2), (2, 3), (2, 3)),  # some windows hold only padding
    Layout((2, 1), (3, 2), (1, 1), (1, 2)),  # the kernel is larger than the image
    Layout((4, 6), (2, 3), (2, 3), (0, 0)),  # the windows tile the image
    Layout((3, 4), (2, 3), (1, 1), (0, 0)),
    Layout((3, 3), (3, 3), (1, 1), (1, 1)),
]
POOLS = [
    Layout((5, 7), (2, 2), (2, 2), (0, 0)),  # a row and a column are left over
    Layout((3, 5), (2, 3), (1, 2), (0, 0)),
    Layout((4, 7), (1, 2), (2, 3), (0, 0)),  # gaps between windows
    Layout((4, 6), (2, 3), (2, 3), (0, 0)),  # the windows tile the image
    Layout((2, 3), (2, 3), (1, 1), (0, 0)),  # one window
    Layout((3, 4), (2, 2), (1, 1), (0, 0)),
    Layout((5, 3), (3, 2), (2, 1), (0, 0)),
]
PADDED_POOLS = [
    Layout((2, 4), (2, 2), (2, 2), (1, 1)),  # a corner is alone in its window
    Layout((2, 4), (2, 3), (1, 1), (1, 0)),
    Layout((2, 3), (3, 4), (2, 1), (1, 2)),  # the kernel is larger than the image
    Layout((5, 5), (2, 2), (2, 3), (0, 1)),
    Layout((4, 5), (3, 3), (2, 2), (1, 1)),
]
TIED_POOLS = [
    Layout((4, 6), (2, 2), (2, 2), (0, 0)),
    Layout((4, 6), (2, 3), (2, 3), (0, 0)),
    Layout((3, 5), (3, 2), (1, 3), (0, 0)),
    Layout((3, 4), (2, 2), (1, 1), (0, 0)),
]
AVERAGE_POOLS = POOLS[:5] + PADDED_POOLS[:4]


def rivals(draw):
    """The kind of image for max pooling."""
    return draw.each([negative, distinct, very_negative, negative, distinct, close])


@lab.topic(points=8, cases=5)
def convolution(draw):
    """Convolution.

    With stride 1 and no padding, each output is a window times a filter, summed over the channels.
    """
    return drawn_call(draw, "conv2d_forward", PLAIN)


@lab.topic(points=8, cases=9)
def strided(draw):
    """Convolution with stride and padding.

    Height and width each have their own kernel size, stride and padding. Only whole windows count.
    """
    return drawn_call(draw, "conv2d_forward", STRIDED)


@lab.topic(points=6, cases=5)
def grad_weight(draw):
    """Gradient of the filters.

    With stride 1 and no padding, conv2d_grad_weight counts every use of each weight.
    """
    return drawn_call(draw, "conv2d_grad_weight", PLAIN)


@lab.topic(points=6, cases=9)
def strided_grad_weight(draw):
    """Gradient of the filters with stride and padding.

    conv2d_grad_weight looks at the same windows as the forward function.
    """
    return drawn_call(draw, "conv2d_grad_weight", STRIDED)


@lab.topic(points=6, cases=5)
def grad_x(draw):
    """Gradient of the images.

    With stride 1 and no padding, conv2d_grad_x counts every use of each element of x.
    """
    return drawn_call(draw, "conv2d_grad_x", PLAIN)


@lab.topic(points=8, cases=9)
def strided_grad_x(draw):
    """Gradient of the images with stride and padding.

    The gradient has the shape of x, and is 0 for an element that lies in no window.
    """
    return drawn_call(draw, "conv2d_grad_x", STRIDED)


@lab.topic(points=4, cases=7)
def max_pool(draw):
    """Max pooling.

    Each output is the largest element of one window of one channel, also if that is negative.
    """
    return drawn_call(draw, "max_pool_forward", POOLS, rivals(draw))


@lab.topic(points=3, cases=5)
def padded_max_pool(draw):
    """Max pooling with padding.

    The border never wins, even where every element of the window is negative.
    """
    return drawn_call(draw, "max_pool_forward", PADDED_POOLS, rivals(draw))


@lab.topic(points=5, cases=7)
def grad_max_pool(draw):
    """Gradient of max pooling.

    Each window's gradient goes to its largest element, which can be the largest in several.
    """
    return drawn_call(draw, "max_pool_grad", POOLS, rivals(draw))


@lab.topic(points=2, cases=5)
def grad_padded_max_pool(draw):
    """Gradient of max pooling with padding.

    The border never takes a window's gradient.
    """
    return drawn_call(draw, "max_pool_grad", PADDED_POOLS, rivals(draw))


@lab.topic(
    points=3,
    cases=4,
    ties="Of equal maxima in a window, the first in reading order gets all of the gradient.",
)
def ties(draw):
    """Tied maxima.

    A window can hold its maximum more than once.
    """
    return drawn_call(draw, "max_pool_grad", TIED_POOLS, draw.each([tied, tied, tied, constant]))


@lab.topic(points=4, cases=9)
def avg_pool(draw):
    """Average pooling.

    Each output is the mean of one window of one channel. The border's zeros count.
    """
    return drawn_call(draw, "avg_pool_forward", AVERAGE_POOLS)


@lab.topic(points=5, cases=9)
def grad_avg_pool(draw):
    """Gradient of average pooling.

    Every element of a window, the border included, has an equal part in the window's mean.
    """
    return drawn_call(draw, "avg_pool_grad", AVERAGE_POOLS)


@lab.topic(points=4, cases=5)
def conv_parameters(draw):
    """The parameters of Conv2D.

    weight is an (O, C, KH, KW) Parameter, He normal. bias is a Parameter of O zeros, or None.
    Both require a gradient.
    """
    few, many = draw.integer(12, 20), draw.integer(64, 80)
    return draw.each(
        [
            Case(probes.parameters, sizes=(1, draw.integer(2, 30), (2, 3)), bias=True),
            Case(probes.parameters, sizes=(many, 1, (1, 2)), bias=True),
            Case(probes.parameters, sizes=(few, many // 8, 3), bias=False),
            Case(probes.first_weights, sizes=(few, many, (5, 2))),
            Case(probes.first_weights, sizes=(many, few, (2, 4)), bias=False),
        ]
    )


@lab.topic(points=5, cases=5)
def conv_layer(draw):
    """The forward pass of Conv2D.

    It calls conv2d with the layer's settings, and adds each filter's bias to its whole channel.
    """
    shape = draw.each([(2, 3, 2, 4), (1, 2, 2, 2), (2, 2, 1, 3), (3, 1, 2, 1), (1, 2, 3, 1)])
    bias = draw.array(shape[1:2])
    return Case(
        probes.conv_layer,
        stride=draw.each([(1, 2), 2, (3, 1), 1]),
        padding=draw.each([(2, 0), 1, (1, 2), 0]),
        convolved=draw.array(shape),
        bias=draw.each([bias, bias, None, bias, 0 * bias]),  # Zeros still need their gradient.
        upstream=draw.array(shape),
        again=draw.each([False, False, False, True]),
    )


def batch_shape(draw):
    return draw.each([(2, 3, 1, 2), (3, 2, 2, 1), (1, 2, 2, 3), (2, 2, 2, 2), (2, 1, 1, 1)])


def per_channel(draw, x, *names):
    """Far enough from 0 to show a mistake, and of both signs."""
    signs = np.resize([1, -1], x.shape[1])
    return {name: signs * draw.array(x.shape[1:2], 1, 3) for name in names}


@lab.topic(points=5, cases=6)
def batch_norm(draw):
    """BatchNorm in training.

    Each channel is standardised with the batch's mean and biased variance, then scaled and shifted.
    """
    x = distinct(draw, batch_shape(draw)) + draw.integer(1, 3)
    x, options = draw.each(
        [
            (x, {}),
            (x, {"eps": 2.0}),
            (x / 500, {}),  # so small that the default eps matters
            (x, {"again": True, "momentum": 0.3}),
            (x, {}),
            (0 * x + 1, {"eps": 2.0}),
        ]
    )
    return Case(probes.batch_norm, x=x, **per_channel(draw, x, "weight", "bias"), **options)


@lab.topic(points=4, cases=5)
def batch_norm_gradients(draw):
    """Gradients of BatchNorm.

    In training, gradients reach weight, bias and x, also by way of the batch's mean and variance.
    """
    x = distinct(draw, batch_shape(draw))
    x, options = draw.each(
        [(x, {}), (x, {}), (x, {"eps": 2.0}), (x, {}), (0 * x + 1, {"eps": 2.0})]
    )
    return Case(
        probes.batch_norm_gradients,
        x=x,
        upstream=draw.array(x.shape, -9, 9),
        **per_channel(draw, x, "weight"),
        **options,
    )


@lab.topic(points=5, cases=5)
def running_statistics(draw):
    """Running statistics.

    Each training batch moves them, by the share `momentum`, to its mean and unbiased variance.
    """
    count, options = draw.each(
        [
            (1, {}),
            (3, {}),
            (2, {"momentum": 0.3}),
            (1, {"momentum": 0}),
            (1, {"eps": 2.0, "momentum": 1}),
        ]
    )
    images, *rest = batch_shape(draw)
    batches = [draw.array((images + more, *rest), -6, 12) for more in range(count)]
    return Case(probes.running, batches=batches, **options)


@lab.topic(points=5, cases=4)
def batch_norm_eval(draw):
    """BatchNorm in eval.

    The running statistics take the place of the batch's. They are constants, and stay as they are.
    """
    x = draw.array(draw.each([(2, 3, 1, 2), (1, 2, 2, 2), (1, 2, 1, 1), (3, 1, 2, 1)]))
    return Case(
        probes.batch_norm_eval,
        x=x,
        var=draw.array(x.shape[1:2], *draw.each([(2, 9), (2, 9), (0.1, 0.3), (2, 9)])),
        upstream=draw.array(x.shape),
        **per_channel(draw, x, "weight", "bias", "mean"),
        **draw.each([{"again": True}, {"eps": 2.0}, {}, {}]),
    )


@lab.topic(points=4, cases=2)
def network(draw):
    """A whole network.

    All the parts work together on tensors, forward and back.
    """
    # Max pooling comes first: after a convolution, rounding could decide between near ties.
    stride, padding = draw.each([(1, 1), ((2, 1), (1, 0))])
    x, weight = distinct(draw, (2, 2, 4, 5)), draw.array((2, 2, 2, 3))
    return Case(probes.network, x=x, weight=weight, stride=stride, padding=padding)
