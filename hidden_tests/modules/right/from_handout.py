"""Model-written from the handout and skeleton alone."""

# ruff: noqa: F821  (the given code is grafted back in by name)

from typing import Dict, Iterable, List

import numpy as np
from engine import Tensor


class Module:
    def __init__(self):
        object.__setattr__(self, "_members", {})

    def __setattr__(self, name, value):
        if isinstance(value, (Parameter, Module)):
            self._members[name] = value
        else:
            self._members.pop(name, None)
        object.__setattr__(self, name, value)

    def __delattr__(self, name):
        object.__delattr__(self, name)
        self._members.pop(name, None)

    def _children(self):
        return [(name, m) for name, m in self._members.items() if isinstance(m, Module)]

    def _named_parameters(self, prefix=""):
        for name, member in self._members.items():
            if isinstance(member, Parameter):
                yield prefix + name, member
            else:
                yield from member._named_parameters(prefix + name + ".")

    def parameters(self) -> List[Parameter]:
        """The parameters of this module and of every module below it, each once, in any order."""
        unique = {id(p): p for _, p in self._named_parameters()}
        return list(unique.values())

    def num_parameters(self) -> int:
        """How many numbers those parameters hold."""
        return sum(p.arr.size for p in self.parameters())

    def to_dict(self) -> Dict[str, np.ndarray]:
        """A copy of each parameter's array, under every path that leads to it: "first.weight"."""
        return {path: p.arr.copy() for path, p in self._named_parameters()}

    def train(self, mode: bool = True) -> "Module":
        """Set `training` to `mode` in this module and in every module below it. Returns self."""
        self.training = mode
        for _, child in self._children():
            child.train(mode)
        return self

    def eval(self) -> "Module":
        """Set `training` to False in this module and in every module below it. Returns self."""
        return self.train(False)

    def __repr__(self) -> str:
        """The class's name, its settings and its children, laid out as the handout shows."""
        title = type(self).__name__
        children = self._children()
        if not children:
            return f"{title}({self.extra_repr()})"
        lines = [title + "("]
        for name, child in children:
            for line in f"({name}): {child!r}".split("\n"):
                lines.append("  " + line)
        lines.append(")")
        return "\n".join(lines)


class Linear(Module):
    def __init__(self, in_features: int, out_features: int, bias: bool = True) -> None:
        """Make `self.weight`, Xavier normal, and `self.bias`: zeros, or None if it is unwanted."""
        super().__init__()
        self.in_features = in_features
        self.out_features = out_features
        std = np.sqrt(2 / (in_features + out_features))
        self.weight = Parameter(np.random.normal(0, std, (in_features, out_features)))
        self.bias = Parameter(np.zeros(out_features)) if bias else None

    def forward(self, x: Tensor) -> Tensor:
        out = x @ self.weight
        if self.bias is not None:
            out = out + self.bias
        return out


class LayerNorm(Module):
    def forward(self, x: Tensor) -> Tensor:
        centred = x - x.mean(axis=-1, keepdims=True)
        variance = (centred**2).mean(axis=-1, keepdims=True)
        return centred / (variance + self.eps) ** 0.5 * self.weight + self.bias


class Dropout(Module):
    def forward(self, x: Tensor) -> Tensor:
        if not self.training:
            return x
        keep = np.random.random(x.shape) >= self.p
        return x * Tensor(keep / (1 - self.p), requires_grad=False)


class ReLU(Module):
    def forward(self, x: Tensor) -> Tensor:
        return x.relu()


class Sequential(Module):
    def __init__(self, *layers: Module) -> None:
        super().__init__()
        for i, layer in enumerate(layers):
            setattr(self, str(i), layer)

    def forward(self, x: Tensor) -> Tensor:
        for _, layer in self._children():
            x = layer(x)
        return x


def mse_loss(prediction: Tensor, target: Tensor) -> Tensor:
    """The mean squared difference, over all elements, of two tensors of the same shape."""
    return ((prediction - target) ** 2).mean()


def cross_entropy(logits: Tensor, labels: np.ndarray) -> Tensor:
    """The mean over the rows of -log(the probability that softmax gives to the row's label).

    `logits` has shape (N, C), and `labels` holds N integers from 0 to C - 1.
    """
    n, classes = logits.shape
    # Taking the row's maximum off changes nothing, and keeps exp in range.
    shifted = logits - Tensor(logits.arr.max(axis=1, keepdims=True), requires_grad=False)
    log_probs = shifted - shifted.exp().sum(axis=1, keepdims=True).log()
    one_hot = Tensor(np.eye(classes)[labels], requires_grad=False)
    return -(log_probs * one_hot).sum() / n


class Optimiser:
    def zero_grad(self) -> None:
        """Reset the gradient of every parameter to zeros."""
        for p in self.parameters:
            p.zero_grad()


class SGD(Optimiser):
    def step(self) -> None:
        for p in self.parameters:
            p.arr = p.arr - self.lr * p.grad


class Adam(Optimiser):
    def __init__(
        self,
        parameters: Iterable[Parameter],
        lr: float = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        eps: float = 1e-8,
    ) -> None:
        """Set up whatever `step` must remember from one call to the next."""
        super().__init__(parameters, lr)
        self.beta1 = beta1
        self.beta2 = beta2
        self.eps = eps
        self.t = 0
        self.m = [np.zeros(p.shape) for p in self.parameters]
        self.v = [np.zeros(p.shape) for p in self.parameters]

    def step(self) -> None:
        self.t += 1
        for i, p in enumerate(self.parameters):
            self.m[i] = self.beta1 * self.m[i] + (1 - self.beta1) * p.grad
            self.v[i] = self.beta2 * self.v[i] + (1 - self.beta2) * p.grad**2
            m_hat = self.m[i] / (1 - self.beta1**self.t)
            v_hat = self.v[i] / (1 - self.beta2**self.t)
            p.arr = p.arr - self.lr * m_hat / (np.sqrt(v_hat) + self.eps)
