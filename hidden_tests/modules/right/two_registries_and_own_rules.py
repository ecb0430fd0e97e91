"""Members live only in two registries, and the layers and losses bring rules of their own."""

import textwrap

import engine
import numpy as np
from engine import Tensor

generator = np.random.default_rng()


def by_hand(arr, left, right, rule):
    return Tensor.record("by hand", arr, left, right, rule=rule)


engine.RULES["by hand"] = lambda node, upstream: node.settings["rule"](upstream)


class Parameter(Tensor):
    """As given."""


class Module:
    def __init__(self):
        vars(self).update(_parameters={}, _modules={})

    def __setattr__(self, name, value):
        for place in (self._parameters, self._modules, vars(self)):
            place.pop(name, None)
        if isinstance(value, Parameter):
            self._parameters[name] = value
        elif isinstance(value, Module):
            self._modules[name] = value
        else:
            vars(self)[name] = value

    def __getattr__(self, name):
        for place in (vars(self)["_parameters"], vars(self)["_modules"]):
            if name in place:
                return place[name]
        raise AttributeError(name)

    def __delattr__(self, name):
        setattr(self, name, None)
        del vars(self)[name]

    def walk(self, prefix=""):
        yield prefix, self
        for name, child in self._modules.items():
            yield from child.walk(prefix + name + ".")

    def named_parameters(self):
        return [(at + name, p) for at, m in self.walk() for name, p in m._parameters.items()]

    def parameters(self):
        return list({id(p): p for _, p in self.named_parameters()}.values())

    def num_parameters(self):
        return np.sum([np.prod(p.shape) for p in self.parameters()])

    def to_dict(self):
        return {name: np.array(p.arr) for name, p in self.named_parameters()}

    def train(self, mode=True):
        for _, module in self.walk():
            module.training = mode
        return self

    def eval(self):
        self.train(mode=False)
        return self

    def __repr__(self):
        inside = "".join(f"({name}): {child}\n" for name, child in self._modules.items())
        inside = "\n" + textwrap.indent(inside, "  ") if inside else self.extra_repr()
        return f"{self.__class__.__name__}({inside})"


class Linear(Module):
    def __init__(self, in_features, out_features, bias=True):
        Module.__init__(self)
        self.in_features, self.out_features = shape = in_features, out_features
        self.bias = None
        self.weight = Parameter(generator.normal(0, np.mean(shape) ** -0.5, shape))
        if bias:
            self.bias = Parameter(np.zeros(out_features))

    def forward(self, x):
        out = x.dot(self._parameters["weight"])
        return out + self.bias if "bias" in self._parameters else out


class LayerNorm(Module):
    def forward(self, x):
        std = np.sqrt(x.arr.var(-1, keepdims=True) + self.eps)
        z = (x.arr - x.arr.mean(-1, keepdims=True)) / std

        def rule(g):
            return (g - g.mean(-1, keepdims=True) - z * (g * z).mean(-1, keepdims=True)) / std

        return self.bias + self.weight * by_hand(z, x, None, rule)


class Dropout(Module):
    def forward(self, x):
        keep = 1 - self.p if self.training else 1
        mask = generator.binomial(1, keep, x.shape) / keep
        return by_hand(x.arr * mask, x, None, lambda g: g * mask)


class ReLU(Module):
    def forward(self, x):
        return x * Tensor(x.arr > 0, False)


class Sequential(Module):
    def __init__(self, *layers):
        super().__init__()
        self._modules.update((str(n), layer) for n, layer in enumerate(layers))

    def forward(self, x):
        for layer in self._modules.values():
            x = layer.forward(x)
        return x


def mse_loss(prediction, target):
    gap = prediction.arr - target.arr
    slope = 2 * gap / gap.size
    return by_hand(np.mean(gap * gap), prediction, target, lambda g: (g * slope, -g * slope))


def cross_entropy(logits, labels):
    log_p = logits.arr - np.logaddexp.reduce(logits.arr, axis=1, keepdims=True)
    picked = np.arange(len(labels)), labels
    slope = np.exp(log_p)
    slope[picked] -= 1
    return by_hand(-log_p[picked].mean(), logits, None, lambda g: g * slope / len(labels))


class Optimiser:
    def zero_grad(self):
        for p in self.parameters:
            p.grad[...] = 0


class SGD(Optimiser):
    def step(self):
        for p in self.parameters:
            p.arr -= self.lr * p.grad


class Adam(Optimiser):
    def __init__(self, parameters, lr=0.001, beta1=0.9, beta2=0.999, eps=1e-8):
        super().__init__(parameters, lr)
        self.beta1, self.beta2, self.eps = beta1, beta2, eps
        self.state = {}

    def step(self):
        beta1, beta2, eps = self.beta1, self.beta2, self.eps
        for p in self.parameters:
            m, v, t = self.state.get(p, (0, 0, 1))
            m, v = m + (1 - beta1) * (p.grad - m), v + (1 - beta2) * (p.grad**2 - v)
            self.state[p] = m, v, t + 1
            p.arr -= self.lr / (1 - beta1**t) * m / ((v / (1 - beta2**t)) ** 0.5 + eps)
