"""Signs of the mistakes that do not always give the same numbers: errors, chance and overflow."""

import math

import numpy as np


def shows(example, test):
    """`example` ran, and `test` holds for what it gave."""

    def sign(evidence):
        got = evidence[example].got
        return example if got and test(got) else None

    return sign


def near(number, wanted, leeway=0.08):
    return abs(number / wanted - 1) < leeway


def attribute_not_stored(evidence):
    crash = evidence["read back"].crash
    return "read back" if crash and "no attribute 'weight'" in crash.message else None


def graph_cut(evidence):
    """The value is right, and nothing at all comes back to the input."""
    for name in ("linear", "relu", "mse", "entropy"):
        got, expected = evidence[name].got, evidence[name].expected
        value = next(iter(expected))
        if got and evidence.same(got[value], expected[value]) and not np.any(got["x.grad"]):
            return name
    got = evidence["norm back"].got
    return "norm back" if got and evidence["norm"].passed and not np.any(got["x.grad"]) else None


def loss_has_axes(evidence):
    for name in ("mse", "entropy"):
        if evidence[name].got and isinstance(evidence[name].got["loss.arr"], list):
            return name
    return None


def _finite(evidence, example):
    """Whether the loss is a finite number; None if there is no loss."""
    got = evidence[example].got
    return got and math.isfinite(np.sum(got["loss.arr"]))


def not_finite(example, *but):
    """The loss of `example` is infinite or NaN, although those of `but` are finite."""

    def sign(evidence):
        others = all(_finite(evidence, other) for other in but)
        return example if others and _finite(evidence, example) is False else None

    return sign


def padded_probability(evidence):
    """A loss of 1000 stops at -log of some small number, from 1e-3 down to the smallest float."""
    loss = evidence["unlikely"].got["loss.arr"]
    return "unlikely" if evidence["high"].passed and 6 < loss < 750 else None
