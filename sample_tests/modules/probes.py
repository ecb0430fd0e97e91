"""Probes of the `modules` lab. Most cases are a few lines of Python, run as they are shown."""

import inspect
from contextlib import suppress
from functools import lru_cache
from operator import attrgetter

import numpy as np

LAYERS = ("Linear", "LayerNorm", "Dropout", "ReLU", "Sequential")
OPTIMISERS = ("Optimiser", "SGD", "Adam")
NAMES = (*LAYERS, "Module", "Tensor", "Parameter", "mse_loss", "cross_entropy", *OPTIMISERS)
LEEWAY = 0.06  # for a share of several thousand draws: more than six standard deviations

compiled = lru_cache(maxsize=None)(compile)


def script(student, title, lines, watch, **values):
    """Run `lines` among the lab's names and `values`, then look at each of `watch`."""
    names = {name: getattr(student, name) for name in NAMES if hasattr(student, name)}
    names.update(values, np=np)
    exec(compiled("\n".join(lines), "<case>", "exec"), names)
    return dict(zip(watch, eval(compiled(", ".join(watch) + ",", "<case>", "eval"), names)))


def show_script(title, lines, watch, **values):
    made = [
        f"{name} = np.array({value.tolist()})" if np.ndim(value) else f"{name} = {value}"
        for name, value in values.items()
    ]
    prints = [f"print({seen + ':'!r}, {seen})" for seen in watch]
    return {"title": title, "script": "\n".join(made + lines + prints)}


def layer(student, **case):
    """Like `script`, but a Module that cannot hold attributes does not cost a layer its marks."""
    try:
        trial = student.Module()
        trial.size, trial.weight, trial.bias = 1, student.Parameter([1.0]), None
        sound = trial.size == trial.weight.arr.size and trial.bias is None
    except Exception:
        sound = False
    if sound:
        return script(student, **case)

    class Module(student.Module):
        __setattr__ = object.__setattr__

        def __init__(self):
            with suppress(Exception):
                super().__init__()

    for name in set(LAYERS) & set(vars(student)):
        case[name] = type(name, (getattr(student, name), Module), {})
    return script(student, Module=Module, **case)


show_layer = show_script


def two_modules(student):
    """Two separate modules, of which only the first is given a parameter."""
    first, second = student.Module(), student.Module()
    first.weight = student.Parameter([7.0])
    return {"parameters of the second": [p.arr for p in second.parameters()]}


def signatures(student, counts):
    """The names and defaults of the first few arguments of each function."""
    seen = {}
    for name, count in counts.items():
        arguments = inspect.signature(attrgetter(name)(student)).parameters.values()
        seen[name] = [str(one.replace(annotation=one.empty)) for one in arguments][:count]
    return seen


# Where the result is random, a judge says whether it is believable.


def new_weights(student, fan_in, fan_out):
    return layer(student, **_new_weights(fan_in, fan_out))


def show_new_weights(fan_in, fan_out):
    return show_script(**_new_weights(fan_in, fan_out))


def _new_weights(fan_in, fan_out):
    return {
        "title": f"the weights of two new Linear({fan_in}, {fan_out}) layers",
        "lines": [
            f"w, other = (Linear({fan_in}, {fan_out}).weight.arr for _ in range(2))",
            "mean, std = w.mean(), w.std()",
            "beyond_two_stds = np.mean(abs(w - mean) > 2 * std)",
            "neighbours = [np.roll(w, 1, axis) for axis in range(w.ndim)]",
            "repeated = max(np.mean(w == arr) for arr in [other, *neighbours])",
        ],
        "watch": ["mean", "std", "beyond_two_stds", "repeated"],
    }


def judge_new_weights(got, fan_in, fan_out):
    std = (2 / (fan_in + fan_out)) ** 0.5
    wanted = {
        f"std near {std:.3f}": abs(got["std"] / std - 1) < 0.1,
        "mean near 0": abs(got["mean"]) < 0.12 * std,
        "beyond_two_stds near 0.046, as for any normal distribution": (
            0.02 < got["beyond_two_stds"] < 0.075
        ),
        "repeated near 0: each weight of each layer has a draw of its own": got["repeated"]
        < LEEWAY,
    }
    return _first_unmet(wanted)


def dropout(student, p, shape):
    return layer(student, **_dropout(p, shape))


def show_dropout(p, shape):
    return show_script(**_dropout(p, shape))


def _dropout(p, shape):
    return {
        "title": f"two calls of Dropout({p}) in training",
        "lines": [
            f"layer, twin = Dropout({p}), Dropout({p})",
            "layer.training = twin.training = True",
            f"X, G = np.random.choice([-2.0, -1.0, 1.0, 3.0], {(2, *shape)})",
            "x = Tensor(X.copy())",
            "out, again = layer(x), layer(x)",
            "out.backward(G.copy())",
            "factor, gone = out.arr / X, out.arr == 0",
            "dropped = gone.mean()",
            "kept_times = sorted(set(factor[~gone].round(3).tolist()))[:5]",
            "grad_error = abs(x.grad - G * factor).max()",
            "others = [again.arr == 0, twin(x).arr == 0]",
            "others += [np.roll(gone, 1, axis) for axis in range(X.ndim)]",
            "both_dropped = max(np.mean(gone & other) for other in others)",
            "zeros = Tensor(0 * X)",
            "layer(zeros).backward(G.copy())",
            "zeros_dropped = np.mean(zeros.grad == 0)",
        ],
        "watch": ["dropped", "kept_times", "grad_error", "both_dropped", "zeros_dropped"],
    }


def judge_dropout(got, p, shape):
    scale = 1 / (1 - p)
    wanted = {
        f"dropped near {p}": abs(got["dropped"] - p) < (LEEWAY if p else 1e-9),
        f"kept_times [{scale:.4g}]": all(abs(k - scale) < 0.015 for k in got["kept_times"]),
        "grad_error 0: gradients are dropped and scaled as the values were": (
            got["grad_error"] < 0.015
        ),
        f"both_dropped near {p * p:.3g}: each element, in each call, has a draw of its own": (
            abs(got["both_dropped"] - p * p) < LEEWAY
        ),
        f"zeros_dropped near {p}: an element that is 0 already can be kept, and get a gradient": (
            abs(got["zeros_dropped"] - p) < LEEWAY
        ),
    }
    return _first_unmet(wanted)


def _first_unmet(wanted):
    return next((phrase for phrase, met in wanted.items() if not met), None)
