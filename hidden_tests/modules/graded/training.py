"""The topics of the losses and the optimisers, and the two that put parts together."""

import numpy as np

from leafgrade.authoring import Case

from .. import cases
from ..cases import sides
from ..lab import lab
from ..probes import script

# Losses


@lab.topic(points=4, cases=6)
def mse(draw):
    """Mean squared error.

    The mean over all elements, as a tensor of shape (), with gradients for both arguments.
    """
    shape = draw.each([sides(draw, 2), sides(draw, 1), (2, 1, 3), (3, 1), (), (2, 2)])
    x, target = draw.array(shape), draw.array(shape)
    if shape == (2, 2):
        target[0] = x[0]  # a root or an absolute value has no slope here
    return cases.mse(draw.integer(2, 9), X=x, T=target)


@lab.topic(points=6, cases=6)
def cross_entropy(draw):
    """Cross-entropy.

    The mean over the rows, as a tensor of shape (), with gradients for the logits.
    """
    # Labels repeat, are out of order, and need not include the last class.
    classes, labels = draw.each(
        [(4, [3, 0]), (4, [1]), (2, [1, 0, 0, 1, 1]), (3, [1, 2, 0]), (1, [0, 0]), (3, [1, 0])]
    )
    logits = draw.array((len(labels), classes))
    if logits.shape == (2, 3):
        logits[0] = logits[0, 0]  # tied maxima
    return cases.cross_entropy(draw.integer(5, 20), X=logits, labels=np.array(labels))


@lab.topic(points=4, cases=7)
def large_logits(draw):
    """Very large and very small logits.

    Loss and gradients stay exact for any logits from -1000 to 1000.
    """
    labels = np.array([2, draw.integer(0, 1)])
    own = np.eye(3)[labels]
    apart = 997 - 1994 * own
    offsets = [997, -997, [[997], [-997]], [[0], [997]], -990 * own, apart, -apart]
    logits = (draw.array((2, 3)) + draw.each(offsets)).round(6)
    return cases.cross_entropy(draw.integer(5, 20), X=logits, labels=labels)


# Optimisers


def courses(draw, shapes, count):
    """For each shape, a parameter's start and its gradient at each of `count` steps."""
    values = {}
    for name, shape in zip("ABC", shapes):
        values.update({name: draw.array(shape), f"G{name}": draw.array((count, *shape))})
    return values


@lab.topic(points=4, cases=4)
def sgd(draw):
    """Steps of SGD.

    Every parameter moves against its gradient, by lr times that gradient.
    """
    shapes = draw.each([[sides(draw, 2), sides(draw, 1)], [(2, 1, 2), ()], [(2,), (2,)]])
    values = courses(draw, shapes, draw.each([1, 2]))
    values["GA"] = (values["GA"] * draw.each([1, 1, 100])).round(6)
    frozen = draw.each([False, False, False, True])
    return cases.steps("SGD", f"lr={draw.number(0.2, 0.8)}", frozen=frozen, **values)


@lab.topic(points=2, cases=3)
def zero_grad(draw):
    """An optimiser's zero_grad.

    Every parameter's gradient becomes zeros of its shape, and its values stay.
    """
    frozen = draw.each([False, False, True])
    return cases.cleared(frozen, A=draw.array(sides(draw, 2, 1)), B=draw.array(sides(draw, 1)))


def adam_settings(draw):
    betas = [draw.number(0.3, 0.4), draw.number(0.7, 0.9)]
    beta1, beta2 = draw.each([betas, betas[::-1]])
    return f"lr={draw.integer(2, 3)}, beta1={beta1}, beta2={beta2}, eps={draw.number(0.2, 0.6)}"


@lab.topic(points=6, cases=8)
def adam(draw):
    """Steps of Adam.

    One parameter follows the handout's formulas, for any settings and gradients of any size.
    """
    shape = draw.each([sides(draw, 2), sides(draw, 1), (1, 2), (3,)])
    values = courses(draw, [shape], draw.each([3, 4, 1, 3, 3, 3, 2, 4]))
    kind = draw.each(["plain", "defaults", "plain", "tiny", "pause", "huge", "rival", "defaults"])
    gradients = values["GA"]
    if kind in ("defaults", "tiny"):
        gradients = (gradients * (1e-8 if kind == "tiny" else 1)).round(12)
        gradients[0, 0] = 0
        return cases.steps("Adam", "", magnified=True, A=values["A"] / 8, GA=gradients)
    if kind == "pause":
        gradients[1] = 0  # the averages still move the parameter
    if kind == "huge":
        gradients[0] = (gradients[0] * 300).round()
    return cases.steps("Adam", adam_settings(draw), rival=kind == "rival", **values)


@lab.topic(points=3, cases=3)
def adam_for_many(draw):
    """Adam with several parameters.

    Each parameter has averages of its own, and all are at the same step.
    """
    shapes = draw.each([[(2,), (2,)], [(2, 1, 2), (), (1,)], [sides(draw, 2), (2,)]])
    values = courses(draw, shapes, draw.each([3, 2]))
    frozen = draw.each([False, False, True])
    settings = draw.each([adam_settings(draw), adam_settings(draw), "lr=1"])
    return cases.steps("Adam", settings, frozen=frozen, **values)


# Together


@lab.topic(points=3, cases=3)
def whole_model(draw):
    """A whole model.

    The layers of a Sequential are its children: they are counted, named and switched with it.
    """
    fan_in, hidden, fan_out = (draw.integer(2, 20) for _ in range(3))
    first, last = f"Linear({fan_in}, {hidden})", f"Linear({hidden}, {fan_out}, bias=False)"
    layers = draw.each(
        [
            f"{first}, norm, drop, {last}",
            f"{first}, norm, Sequential(ReLU(), drop, norm), {last}",
            f"{first}, norm, drop, norm, {last}",
        ]
    )
    lines = [f"norm, drop = LayerNorm({hidden}), Dropout()", f"net = Sequential({layers})"]
    watch = ["len(list(net.parameters()))", "net.num_parameters()", "sorted(net.to_dict())"]
    watch += ["drop.training"]
    return Case(script, title="a whole model", lines=[*lines, "net.eval()"], watch=watch)


@lab.topic(points=3, cases=4)
def training(draw):
    """Training a model.

    Layers, a loss and an optimiser work together over several steps.
    """
    rows, fan_in, hidden = sides(draw, 3)
    optimiser, loss = draw.each(
        [
            ("SGD(net.parameters(), lr=0.1)", "mse_loss(out, Tensor(np.eye(2)[labels]))"),
            ("Adam(net.parameters(), lr=0.2, eps=0.01)", "cross_entropy(out, labels)"),
        ]
    )
    lines = [
        "first, last = Linear(*W.shape), Linear(*V.shape)",
        "first.weight.arr, first.bias.arr, last.weight.arr = W, B, V",
        "net = Sequential(first, ReLU(), last)",
        f"optimiser = {optimiser}",
        "for _ in range(2):",
        "    optimiser.zero_grad()",
        "    out = net(Tensor(X))",
        f"    {loss}.backward()",
        "    optimiser.step()",
    ]
    return Case(
        script,
        title="two steps of training",
        lines=lines,
        watch=["first.weight.arr", "first.bias.arr", "last.weight.arr", "last.bias.arr"],
        X=draw.array((rows, fan_in), -1, 1),
        W=draw.array((fan_in, hidden), -1, 1),
        B=(draw.array((hidden,), 0, 1) + 0.005).round(6),  # keeps ReLU's input away from 0
        V=draw.array((hidden, 2), -1, 1),
        labels=np.array([draw.integer(0, 1) for _ in range(rows)]),
    )
