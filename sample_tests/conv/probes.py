"""Probes of the `conv` lab. Each drives one part of a student's file and returns what it saw."""

import contextlib

import numpy as np


def call(student, function, arguments):
    """Call one of the functions on plain arrays."""
    return getattr(student, function)(*arguments.values())


def show_call(function, arguments):
    lines, about = ["import numpy as np"], []
    for name, value in arguments.items():
        if isinstance(value, np.ndarray):
            lines.append(f"{name} = np.array({value.tolist()})  # shape {value.shape}")
        else:
            lines.append(f"{name} = {value}")
            about.append(f"{name} {value}")
    lines.append(f"print({function}({', '.join(arguments)}))")
    title = f"{function} with x of shape {arguments['x'].shape}, {', '.join(about)}"
    return {"title": title, "script": "\n".join(lines)}


def parameters(student, sizes, bias):
    """The parameters of a new Conv2D."""
    layer = student.Conv2D(*sizes, bias=bias)
    return {
        "weight.shape": layer.weight.shape,
        "bias.arr": None if layer.bias is None else layer.bias.arr,
        "len(parameters())": len(layer.parameters()),
    }


def first_weights(student, sizes):
    """How the weights of a new Conv2D are spread."""
    weights = student.Conv2D(*sizes).weight.arr
    return {
        "mean": weights.mean(),
        "std": weights.std(),
        "share within one std": np.mean(np.abs(weights) < weights.std()),
    }


def judge_first_weights(got, sizes):
    # With 6,000 weights or more, each margin is over 7 standard errors wide.
    in_channels, _, (height, width) = sizes
    std = (2 / (in_channels * height * width)) ** 0.5
    normal = abs(got["mean"]) < 0.1 * std and abs(got["share within one std"] - 0.683) < 0.05
    if normal and abs(got["std"] - std) < 0.07 * std:
        return None
    return f"a mean near 0, a std near {std:.3f} and, as in any normal sample, a share near 0.68"


def conv_layer(student, stride, padding, convolved, bias, upstream):
    """Conv2D.forward, with a stand-in for conv2d that answers `convolved`."""
    from engine import Tensor
    from modules import Parameter

    class Layer(student.Conv2D):
        def make_parameters(self, wanted):
            with contextlib.suppress(Exception):  # It has a topic of its own.
                super().make_parameters(wanted)
            self.weight = Parameter(np.ones((self.out_channels, 1, 1, 1)))
            self.bias = None if bias is None else Parameter(bias)

    def stand_in(x, weight, stride=1, padding=0):
        seen["conv2d got x and self.weight"] = x is images and weight is layer.weight
        seen["conv2d got stride and padding"] = [student.pair(stride), student.pair(padding)]
        return answer

    layer = Layer(1, convolved.shape[1], 1, stride, padding, bias is not None)
    images, answer, seen = Tensor(np.ones((len(convolved), 1, 1, 1))), Tensor(convolved), {}
    real, student.conv2d = student.conv2d, stand_in
    try:
        out = layer(images)
    finally:
        student.conv2d = real
    out.backward(upstream)
    seen.update({"out.arr": out.arr, "convolved.grad": answer.grad})
    return seen if bias is None else {**seen, "bias.grad": layer.bias.grad}


def batch_norm(student, x, weight, bias, **options):
    """The output of BatchNorm in training."""
    from engine import Tensor

    layer = student.BatchNorm(len(weight), **options)
    layer.weight.arr, layer.bias.arr = weight, bias
    return {"out.arr": layer(Tensor(x)).arr}


def batch_norm_gradients(student, x, weight, upstream, **options):
    """The gradients of BatchNorm in training."""
    from engine import Tensor

    layer, x = student.BatchNorm(len(weight), **options), Tensor(x)
    layer.weight.arr = weight
    layer(x).backward(upstream)
    return {"x.grad": x.grad, "weight.grad": layer.weight.grad, "bias.grad": layer.bias.grad}


def running(student, batches, **options):
    """The running statistics of BatchNorm after training on `batches`."""
    from engine import Tensor

    layer = student.BatchNorm(batches[0].shape[1], **options)
    for x in batches:
        layer(Tensor(x))
    return {"running_mean": layer.running_mean, "running_var": layer.running_var}


def batch_norm_eval(student, x, weight, bias, mean, var, upstream, **options):
    """BatchNorm after eval(), with `mean` and `var` as its running statistics."""
    from engine import Tensor

    layer, x = student.BatchNorm(len(weight), **options), Tensor(x)
    layer.weight.arr, layer.bias.arr = weight, bias
    layer.running_mean, layer.running_var = mean, var
    layer.eval()
    out = layer(x)
    out.backward(upstream)
    seen = {
        "out.arr": out.arr,
        "running_mean": layer.running_mean,
        "running_var": layer.running_var,
    }
    return {
        **seen,
        "x.grad": x.grad,
        "weight.grad": layer.weight.grad,
        "bias.grad": layer.bias.grad,
    }


def network(student, x, weight, stride, padding):
    """Max pooling, Conv2D, BatchNorm, tanh and average pooling, forward and back."""
    from engine import Tensor

    filters, channels, *kernel = weight.shape
    conv, x = student.Conv2D(channels, filters, tuple(kernel), stride, padding), Tensor(x)
    conv.weight.arr = weight
    features = student.BatchNorm(filters)(conv(student.max_pool2d(x, 2, stride=1)))
    out = student.avg_pool2d(features.tanh(), 2, padding=1)
    (100 * out**2).sum().backward()
    return {"out.arr": out.arr, "x.grad": x.grad, "weight.grad": conv.weight.grad}


def given_code(student, x):
    """The given code: pair, the settings that layers keep, and the refusal of bad shapes."""
    from engine import Tensor

    x, norm, refused = Tensor(x), student.BatchNorm(2), 0
    for attempt in (lambda: student.max_pool2d(x, 99), lambda: student.conv2d(x, x, stride=0)):
        try:
            attempt()
        except ValueError:
            refused += 1
    return {
        "pair(2) and pair((1, 3))": [student.pair(2), student.pair((1, 3))],
        "a new BatchNorm": [norm.weight.arr, norm.bias.arr, norm.running_mean, norm.running_var],
        "its 1 / eps and momentum": [1 / norm.eps, norm.momentum],
        "bad settings refused": refused,
    }
