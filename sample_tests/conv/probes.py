"""Probes of the `conv` lab. Each drives one part of a student's file and returns what it saw."""

import contextlib
import inspect
from operator import attrgetter

import numpy as np


def call(student, function, arguments, again=False):
    """Call one of the functions on plain arrays. `again` puts it between two other calls."""
    run = getattr(student, function)
    arrays = {name: arr for name, arr in arguments.items() if isinstance(arr, np.ndarray)}
    before = {name: arr.tolist() for name, arr in arrays.items()}

    def other_call():
        if again:
            run(*[-value if name in arrays else value for name, value in arguments.items()])

    other_call()
    result = run(*arguments.values())
    other_call()
    for name, arr in arrays.items():
        if arr.tolist() != before[name]:
            return f"the call changed its argument {name}"
    return result


def show_call(function, arguments, again=False):
    lines, about, arrays = ["import numpy as np"], [], []
    for name, value in arguments.items():
        if isinstance(value, np.ndarray):
            lines.append(f"{name} = np.array({value.tolist()})  # shape {value.shape}")
            arrays.append(name)
        else:
            lines.append(f"{name} = {value}")
            about.append(f"{name} {value}")
    negated = ", ".join(f"-{name}" if name in arrays else name for name in arguments)
    other_call = [f"{function}({negated})  # This call must make no difference."] * again
    lines += [*other_call, f"result = {function}({', '.join(arguments)})", *other_call]
    lines.append("print(repr(result))")
    lines.append(f"print('Still as above?', {', '.join(f'{name}.tolist()' for name in arrays)})")
    title = f"{function} with x of shape {arguments['x'].shape}, {', '.join(about)}"
    return {"title": title + ", between two other calls" * again, "script": "\n".join(lines)}


def parameters(student, sizes, bias):
    """The parameters of a new Conv2D."""
    layer = student.Conv2D(*sizes, bias=bias)
    return {
        "weight.shape": layer.weight.shape,
        "bias.arr": None if layer.bias is None else layer.bias.arr,
        "len(parameters())": len(layer.parameters()),
        "all require a gradient": all(p.requires_grad for p in layer.parameters()),
    }


def first_weights(student, sizes, bias=True):
    """How the weights of a new Conv2D are spread, and whether two small layers repeat any."""
    weights = student.Conv2D(*sizes, bias=bias).weight.arr
    small = np.array([student.Conv2D(3, 4, (2, 3), bias=bias).weight.arr for _ in range(2)])
    return {
        "mean": weights.mean(),
        "std": weights.std(),
        "share within one std": np.mean(np.abs(weights) < weights.std()),
        "share beyond 2.5 stds": np.mean(np.abs(weights) > 2.5 * weights.std()),
        "share repeated": 1 - len(set(small.flat)) / small.size,
    }


def judge_first_weights(got, sizes, bias=True):
    # With 6,000 weights or more, each margin is over 7 standard errors wide.
    in_channels, _, (height, width) = sizes
    std = (2 / (in_channels * height * width)) ** 0.5
    normal = abs(got["mean"]) < 0.1 * std and abs(got["share within one std"] - 0.683) < 0.05
    if not (normal and abs(got["std"] - std) < 0.07 * std):
        return (
            f"a mean near 0, a std near {std:.3f} and, as in any normal sample, a share near 0.68"
        )
    if not 0.002 < got["share beyond 2.5 stds"] < 0.025:
        return "a share beyond 2.5 stds near 0.012, as in any normal sample"
    if got["share repeated"] > 0.25:
        return "a share repeated near 0: each weight of each layer has a draw of its own"
    return None


def conv_layer(student, stride, padding, convolved, bias, upstream, again=False):
    """Conv2D.forward, with a stand-in for conv2d that answers `convolved`.

    With `again`, the layer has been called before, when its bias had other values.
    """
    from engine import Tensor
    from modules import Parameter

    class Layer(student.Conv2D):
        def make_parameters(self, wanted):
            with contextlib.suppress(Exception):  # It has a topic of its own.
                super().make_parameters(wanted)
            self.weight = Parameter(np.ones((self.out_channels, 1, 1, 1)))
            self.bias = None if bias is None else Parameter(bias)

    def stand_in(x, weight, stride=1, padding=0):
        seen["calls of conv2d"] = seen.get("calls of conv2d", 0) + 1
        seen["conv2d got x and self.weight"] = x is images and weight is layer.weight
        seen["conv2d got stride and padding"] = [student.pair(stride), student.pair(padding)]
        return answer

    layer = Layer(1, convolved.shape[1], 1, stride, padding, bias is not None)
    images, answer, seen = Tensor(np.ones((len(convolved), 1, 1, 1))), Tensor(convolved), {}
    real, student.conv2d = student.conv2d, stand_in
    try:
        if again and bias is not None:
            layer.bias.arr = bias + 1
            layer(images)
            layer.bias.arr, answer, seen = bias, Tensor(convolved), {}
        out = layer(images)
    finally:
        student.conv2d = real
    out.backward(upstream)
    seen.update({"out.arr": out.arr, "convolved.grad": answer.grad})
    return seen if bias is None else {**seen, "bias.grad": layer.bias.grad}


def batch_norm(student, x, weight, bias, again=False, **options):
    """The output of BatchNorm in training. With `again`, it has seen another batch before."""
    from engine import Tensor

    layer = student.BatchNorm(len(weight), **options)
    if again:
        layer(Tensor(1 - 2 * x))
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
    for number, x in enumerate(batches):
        layer(Tensor(x, requires_grad=number != 1))  # a batch of plain data counts as any other
    seen = {"running_mean": layer.running_mean, "running_var": layer.running_var}
    return {
        name: arr if isinstance(arr, np.ndarray) else f"a {type(arr).__name__}, not a numpy array"
        for name, arr in seen.items()
    }


def batch_norm_eval(student, x, weight, bias, mean, var, upstream, again=False, **options):
    """BatchNorm after eval(), with `mean` and `var` as its running statistics.

    With `again`, it has seen another batch before, in training and in eval.
    """
    from engine import Tensor

    layer, x = student.BatchNorm(len(weight), **options), Tensor(x)
    if again:
        with contextlib.suppress(Exception):  # Training has topics of its own.
            layer(1 - 2 * x)
            layer.eval()(1 - 2 * x)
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

    def forward(images):
        features = norm(conv(student.max_pool2d(images, 2, stride=1)))
        return student.avg_pool2d(features.tanh(), 2, padding=1)

    filters, channels, *kernel = weight.shape
    conv, x = student.Conv2D(channels, filters, tuple(kernel), stride, padding), Tensor(x)
    conv.weight.arr, norm = weight, student.BatchNorm(filters)
    out = forward(x)
    later = forward(-x)  # Going back must not lean on what the latest forward call saw.
    (100 * out**2).sum().backward()
    gradients = {"x.grad": x.grad, "weight.grad": conv.weight.grad}
    return {"out.arr": out.arr, "later.arr": later.arr, **gradients}


@contextlib.contextmanager
def stand_ins(student, calls):
    """Replace the seven functions with ones that note their arguments, and answer a number."""

    def stand_in(name, answer):
        def noting(*arguments, **named):
            calls[name] = [getattr(one, "shape", one) for one in arguments], named
            return np.array([answer])

        return noting

    names = ["conv2d_forward", "conv2d_grad_weight", "conv2d_grad_x"]
    names += ["max_pool_forward", "max_pool_grad", "avg_pool_forward", "avg_pool_grad"]
    real = {name: getattr(student, name) for name in names}
    vars(student).update({name: stand_in(name, n) for n, name in enumerate(names, 1)})
    try:
        yield
    finally:
        vars(student).update(real)


def given_operation(student, operation, shapes, settings):
    """What a given operation on tensors hands to your functions, and does with their answers."""
    from engine import RULES, ones

    calls, operands = {}, [ones(shape) for shape in shapes]
    with stand_ins(student, calls):
        out = getattr(student, operation)(*operands, **settings)
        gradients = RULES[out.history[0]](out, np.ones(9))
    return {**calls, "arr": out.arr, "recorded": out.operands == operands, "back": gradients}


def given_refusals(student, attempts):
    """Which (operation, shapes, settings) the given operations on tensors refuse."""
    from engine import ones

    seen = {}
    with stand_ins(student, {}):
        for operation, shapes, settings in attempts:
            name = f"{operation} on {shapes} with {settings}"
            try:
                getattr(student, operation)(*map(ones, shapes), *settings)
                seen[name] = "accepted"
            except ValueError:
                seen[name] = "refused"
    return seen


def given_layers(student):
    """What the given lines of Conv2D and BatchNorm do."""
    from engine import ones
    from modules import Parameter

    class Layer(student.Conv2D):
        def make_parameters(self, bias):
            self.wanted = bias

    def refuses(shape, training):
        try:
            student.BatchNorm(2).train(training)(ones(shape))
        except Exception as error:  # Any other comes from your own part.
            return isinstance(error, ValueError) and " needs " in str(error)
        return False

    conv, plain = Layer(2, 3, (4, 5), (6, 7), (8, 9), False), Layer(2, 3, 4, 5, 6)
    norm = student.BatchNorm(2, 1e-7, 0.25)
    mean, var = norm.running_mean, norm.running_var
    shapes = [(2, 2, 1), (2, 2, 1, 1, 1), (2, 3, 1, 1), (2, 1, 2, 2), (1, 2, 1, 1), (1, 2, 1, 2)]
    return {
        "pair(2) and pair([1, 3])": str((student.pair(2), student.pair([1, 3]))),
        "Conv2D's channels": [conv.in_channels, conv.out_channels],
        "Conv2D's settings": [[m.kernel, m.stride, m.padding, m.wanted] for m in (conv, plain)],
        "extra_repr()": [conv.extra_repr(), norm.extra_repr()],
        "training": [conv.training, norm.training],
        "BatchNorm's settings": str((norm.channels, norm.eps, norm.momentum)),
        "weight and running_var are 1": [norm.weight.arr == 1, var == 1],
        "bias and running_mean are 0": [norm.bias.arr == 0, mean == 0],
        "running statistics are floats": mean.dtype.kind == var.dtype.kind == "f",
        "weight and bias are learnt": [
            isinstance(p, Parameter) and p.requires_grad for p in (norm.weight, norm.bias)
        ],
        "refused in training": {str(shape): refuses(shape, True) for shape in shapes},
        "refused in eval": {str(shape): refuses(shape, False) for shape in shapes[3:5]},
    }


def signatures(student, counts):
    """The names and defaults of the first few arguments of each function."""
    seen = {}
    for name, count in counts.items():
        arguments = inspect.signature(attrgetter(name)(student)).parameters.values()
        seen[name] = [str(one.replace(annotation=one.empty)) for one in arguments][:count]
    return seen
