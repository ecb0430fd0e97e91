"""The ungraded cases of `conv`. Each of the seven functions meets the same few layouts."""

import math

import numpy as np

from leafgrade.authoring import Case

from . import probes
from .cases import Layout, calling
from .lab import lab

FORWARD, GRAD_WEIGHT, GRAD_X = "conv2d_forward", "conv2d_grad_weight", "conv2d_grad_x"
MAX, MAX_GRAD = "max_pool_forward", "max_pool_grad"
AVG, AVG_GRAD = "avg_pool_forward", "avg_pool_grad"
FORWARDS, TO_X = (FORWARD, MAX, AVG), (GRAD_X, MAX_GRAD, AVG_GRAD)
POOLING = (MAX, MAX_GRAD, AVG, AVG_GRAD)

# Each function's topic for the plainest layouts, and its topic for the others.
TOPICS = {
    FORWARD: ("convolution", "strided"),
    GRAD_WEIGHT: ("grad_weight", "strided_grad_weight"),
    GRAD_X: ("grad_x", "strided_grad_x"),
    MAX: ("max_pool", "padded_max_pool"),
    MAX_GRAD: ("grad_max_pool", "grad_padded_max_pool"),
    AVG: ("avg_pool", "avg_pool"),
    AVG_GRAD: ("grad_avg_pool", "grad_avg_pool"),
}


def square(*settings):
    return Layout(*((setting, setting) for setting in settings))


LAYOUTS = {
    "one window": square(2, 2, 1, 0),
    "overlap": square(3, 2, 1, 0),
    "stride": square(4, 2, 2, 0),
    "padding": square(2, 2, 1, 1),
    "both": square(2, 2, 2, 1),
    "left over": square(3, 2, 2, 0),
    "oblong": Layout((3, 4), (2, 3), (1, 1), (0, 0)),
    "two strides": Layout((4, 4), (2, 2), (1, 2), (0, 0)),
    "two paddings": Layout((3, 3), (2, 2), (1, 1), (0, 1)),
}

# With these, no two likely mistakes give the same numbers.
DIGITS = [2, 7, 1, 4, 9, 3, 6, 5, 8, 12, 10, 15, 13, 11, 16, 14]


def numbers(*shape, start=0):
    """Positive whole numbers, all different if there are 16 or fewer."""
    return np.resize(np.roll(DIGITS, -start), math.prod(shape)).reshape(shape).astype(float)


def scattered(shape):
    """Up to 29 different numbers, the larger of which lie in no pattern."""
    return (np.arange(1.0, math.prod(shape) + 1) ** 3 % 29).reshape(shape)


def add(function, name, layout, topic=None, **options):
    starts = iter([3, 0, 5] if "grad" in function else [0, 5])
    case = calling(function, layout, lambda shape: numbers(*shape, start=next(starts)), **options)
    strided = function.startswith("conv2d") and (layout.stride != (1, 1) or name == "oblong")
    topic = topic or TOPICS[function][strided or any(layout.padding)]
    lab.example(f"{function} {name}", case, topic)


for function in TOPICS:
    for name, layout in LAYOUTS.items():
        add(function, name, layout)
    add(function, "images", LAYOUTS["one window"], images=2)
    add(function, "channels", LAYOUTS["one window"], channels=2)
# Evidence only: with a side of 2, the sum of the sides passes for their product.
for function in POOLING:
    case = calling(function, square(5, 3, 2, 0), scattered)
    lab.example(f"{function} side of 3", case)
add(GRAD_X, "filters", LAYOUTS["one window"], filters=2)
for function in (MAX, MAX_GRAD):
    add(function, "negative", LAYOUTS["one window"], x=-numbers(4))
    add(function, "negative, padding", LAYOUTS["both"], x=-numbers(4))
add(MAX_GRAD, "tie", LAYOUTS["one window"], "ties", x=[1, 5, 5, 5])


def conv_layer(name, shape, stride=1, padding=0, bias=True):
    case = Case(
        probes.conv_layer,
        stride=stride,
        padding=padding,
        convolved=numbers(*shape),
        bias=numbers(shape[1], start=9) if bias else None,
        upstream=numbers(*shape, start=3),
    )
    lab.example(name, case, "conv_layer")


conv_layer("one filter", (1, 1, 1, 2))
conv_layer("two filters", (1, 2, 1, 2))
conv_layer("no bias", (1, 1, 1, 2), bias=False)
conv_layer("settings", (1, 1, 1, 2), stride=2, padding=1)
lab.example(
    "parameters", Case(probes.parameters, sizes=(2, 5, (3, 4)), bias=True), "conv_parameters"
)
lab.example(
    "unwanted bias", Case(probes.parameters, sizes=(1, 1, 2), bias=False), "conv_parameters"
)
lab.example("first weights", Case(probes.first_weights, sizes=(8, 90, (3, 3))), "conv_parameters")

BATCH = numbers(2, 1, 1, 2)
ONE, ZERO, WEIGHT, BIAS, MEAN, VAR = (np.array([value]) for value in (1.0, 0.0, 2.0, 5.0, 3.0, 4.0))
NEUTRAL = {"weight": ONE, "bias": ZERO}
for name, inputs in {
    "standardise": {"x": BATCH, **NEUTRAL},
    "scale and shift": {"x": BATCH, "weight": WEIGHT, "bias": BIAS},
    "eps": {"x": BATCH, **NEUTRAL, "eps": 9.0},
    "two channels": {"x": numbers(2, 2, 1, 2), "weight": numbers(2), "bias": numbers(2, start=2)},
}.items():
    lab.example(name, Case(probes.batch_norm, **inputs), "batch_norm")

UPSTREAM = numbers(2, 1, 1, 2, start=4)
lab.example(
    "gradients",
    Case(probes.batch_norm_gradients, x=BATCH, weight=WEIGHT, upstream=UPSTREAM),
    "batch_norm_gradients",
)
lab.example("one batch", Case(probes.running, batches=[BATCH]), "running_statistics")
lab.example("two batches", Case(probes.running, batches=[BATCH, UPSTREAM]), "running_statistics")
lab.example(
    "eval",
    Case(probes.batch_norm_eval, x=BATCH, mean=MEAN, var=VAR, upstream=UPSTREAM, **NEUTRAL),
    "batch_norm_eval",
)
lab.example(
    "network",
    Case(probes.network, x=numbers(1, 2, 3, 3), weight=numbers(2, 2, 1, 1), stride=1, padding=0),
    "network",
)
