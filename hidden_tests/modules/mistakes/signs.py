"""Signs of the mistakes that do not always give the same numbers: errors, chance and overflow."""

import math

import numpy as np

NESTED = ("child", "grandchild", "same names")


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


def hook_calls_itself(evidence):
    """Any other endless recursion can end in a hook too, so these examples call little else."""
    hooks = ("__setattr__", "__delattr__", "__getattr__")
    for name in ("two modules", "own", "read back", "set to None", "deleted"):
        crash = evidence[name].crash
        if crash and crash.message.startswith("RecursionError") and crash.function in hooks:
            return name
    return None


def parameter_frozen(evidence):
    flags = (got for part, got in evidence["new"].got.items() if part.endswith("requires_grad"))
    return None if all(flags) else "new"


def _knows_its_children(evidence):
    """If no method finds a child, it is the registration that fails, and not each of them."""
    return not all(evidence[name].failed for name in ("child", "paths", "repr", "eval"))


def parameters_not_recursive(evidence):
    own_only = all(evidence[name].got == evidence["set to None"].expected for name in NESTED)
    return "child" if own_only and _knows_its_children(evidence) else None


def mode_skips_children(evidence):
    for name, mode in (("eval", False), ("train", True)):
        if list(evidence[name].got.values()) == [[mode, not mode, not mode]]:
            return name if _knows_its_children(evidence) else None
    return None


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


def one_shift_for_all(evidence):
    """A row that is alone comes out right, which a shift by columns would not give."""
    return not_finite("rows apart", "entropy")(evidence) if evidence["high"].passed else None


def log_of_softmax(evidence):
    """The loss is right for as long as the probability is above 0."""
    is_right = near(np.sum(evidence["less unlikely"].got["loss.arr"]), 720)
    return not_finite("unlikely", "entropy")(evidence) if is_right else None


def padded_probability(evidence):
    """A loss of 1000 stops at -log of some small number, from 1e-3 down to the smallest float."""
    loss = evidence["unlikely"].got["loss.arr"]
    return "unlikely" if evidence["high"].passed and 6 < loss < 750 else None
