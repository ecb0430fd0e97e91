"""No registry at all, loops over single elements, float32, and numpy's names over Python's."""

import math
import random

import numpy as np
from engine import Tensor
from numpy import abs, any, max, sum  # noqa: F401


def single(tensor):
    tensor.arr = np.asarray(tensor.arr, dtype=np.float32)
    return tensor


class Parameter(Tensor):
    """As given."""


class Module:
    def holding(self, kind):
        return [(name, value) for name, value in vars(self).items() if isinstance(value, kind)]

    def parameters(self):
        found, waiting = [], [self]
        while waiting:
            module = waiting.pop()
            waiting.extend(child for _, child in module.holding(Module))
            for _, parameter in module.holding(Parameter):
                if parameter not in found:
                    found.append(parameter)
        return found

    def num_parameters(self):
        return len([number for p in self.parameters() for number in p.arr.flat])

    def to_dict(self):
        saved = {name: p.arr.astype(np.float32) for name, p in self.holding(Parameter)}
        for name, child in self.holding(Module):
            saved.update({name + "." + key: arr for key, arr in child.to_dict().items()})
        return saved

    def train(self, mode=True):
        for _, child in self.holding(Module):
            child.train() if mode else child.eval()
        self.training = mode
        return self

    def eval(self):
        return Module.train(self, False)

    def __repr__(self):
        if not self.holding(Module):
            return type(self).__name__ + "(" + self.extra_repr() + ")"
        lines = [type(self).__name__ + "("]
        for name, child in self.holding(Module):
            lines += ["  " + line for line in f"({name}): {child}".split("\n")]
        return "\n".join([*lines, ")"])


class Linear(Module):
    def __init__(self, in_features, out_features, bias=True):
        super().__init__()
        self.in_features, self.out_features = in_features, out_features
        std = math.sqrt(2.0 / (in_features + out_features))
        rows = [[random.gauss(0, std) for _ in range(out_features)] for _ in range(in_features)]
        self.weight = single(Parameter(rows))
        self.bias = Parameter([0] * out_features) if bias else None

    def forward(self, x):
        out = single(x @ self.weight)
        if self.bias:
            out = single(out + self.bias)
        return out


class LayerNorm(Module):
    def forward(self, x):
        rows = single(x).reshape(-1, self.size)
        mean = single(rows.sum(1).reshape(-1, 1) / self.size)
        variance = single(((rows - mean) * (rows - mean)).sum(1).reshape(-1, 1) / self.size)
        standard = single((rows - mean) * (variance + self.eps) ** -0.5)
        return single(standard * self.weight + self.bias).reshape(x.shape)


class Dropout(Module):
    def forward(self, x):
        if self.training and self.p > 0:
            mask = np.ones(x.shape)
            for index in np.ndindex(*x.shape):
                if random.random() < self.p:
                    mask[index] = 0
            x = single(x * Tensor(mask) / (1 - self.p))
        return x


class ReLU(Module):
    def forward(self, x):
        return single(Tensor.relu(x))


class Sequential(Module):
    def __init__(self, *layers):
        self.count = len(layers)
        for n in range(self.count):
            setattr(self, str(n), layers[n])

    def forward(self, x):
        for n in range(self.count):
            x = getattr(self, str(n))(x)
        return x


def mse_loss(prediction, target):
    gap = single(target - prediction).flatten()
    return single(gap.dot(gap) / gap.shape[0])


def cross_entropy(logits, labels):
    rows, classes = single(logits).shape
    total = 0
    for n in range(rows):
        row = Tensor(np.eye(rows)[n], False) @ logits
        top = float(max(row.arr))
        log_sum = single(single((row - top).exp().sum().log()) + top)
        total = single(total + log_sum - row @ Tensor(np.eye(classes)[labels[n]], False))
    return single(total / rows)


class Optimiser:
    def zero_grad(self):
        for p in self.parameters:
            p.grad = np.zeros_like(p.arr)


class SGD(Optimiser):
    def step(self):
        for p in self.parameters:
            for index in np.ndindex(*p.shape):
                single(p).arr[index] -= self.lr * p.grad[index]
        self.zero_grad()


class Adam(Optimiser):
    def __init__(self, parameters, lr=0.001, beta1=0.9, beta2=0.999, eps=1e-8):
        super().__init__(parameters, lr)
        self.beta1, self.beta2, self.eps = beta1, beta2, eps
        self.history = []

    def step(self):
        self.history.append([p.grad.astype(np.float32) for p in self.parameters])
        for n, p in enumerate(self.parameters):
            past = np.array([gradients[n] for gradients in reversed(self.history)])
            ages = np.arange(len(past))
            m_hat = np.average(past, axis=0, weights=self.beta1**ages)
            v_hat = np.average(past**2, axis=0, weights=self.beta2**ages)
            p.arr = np.float32(p.arr - self.lr * m_hat / (np.sqrt(v_hat) + self.eps))
