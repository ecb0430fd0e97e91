"""Model-written: one number at a time, with no padded copy, and BatchNorm as an operation."""

import itertools
import random

import numpy as np
from engine import RULES, Tensor
from modules import Parameter


def out_size(x, kernel, stride, padding):
    return [(x.shape[2 + d] + 2 * padding[d] - kernel[d]) // stride[d] + 1 for d in (0, 1)]


def visits(x, kernel, stride, padding):
    """Each output position, with the places of its window that lie inside the image."""
    for i, j in itertools.product(*map(range, out_size(x, kernel, stride, padding))):
        inside = []
        for h, w in itertools.product(*map(range, kernel)):
            row, column = i * stride[0] + h - padding[0], j * stride[1] + w - padding[1]
            if 0 <= row < x.shape[2] and 0 <= column < x.shape[3]:
                inside.append((h, w, row, column))
        yield i, j, inside


def products(x, weight, stride, padding):
    for i, j, inside in visits(x, weight.shape[2:], stride, padding):
        for n, o, c in np.ndindex(len(x), *weight.shape[:2]):
            for h, w, row, column in inside:
                yield (n, o, i, j), (n, c, row, column), (o, c, h, w)


def pools(x, kernel, stride, padding):
    for i, j, inside in visits(x, kernel, stride, padding):
        for n, c in np.ndindex(*x.shape[:2]):
            yield (n, c, i, j), [(n, c, row, column) for _, _, row, column in inside]


def conv2d_forward(x, weight, stride, padding):
    out = np.zeros([len(x), len(weight), *out_size(x, weight.shape[2:], stride, padding)])
    for at_out, at_x, at_weight in products(x, weight, stride, padding):
        out[at_out] += x[at_x] * weight[at_weight]
    return out


def conv2d_grad_weight(upstream, x, weight, stride, padding):
    grad = np.zeros_like(weight)
    for at_out, at_x, at_weight in products(x, weight, stride, padding):
        grad[at_weight] += upstream[at_out] * x[at_x]
    return grad


def conv2d_grad_x(upstream, x, weight, stride, padding):
    grad = np.zeros_like(x)
    for at_out, at_x, at_weight in products(x, weight, stride, padding):
        grad[at_x] += upstream[at_out] * weight[at_weight]
    return grad


def max_pool_forward(x, kernel, stride, padding):
    out = np.zeros([*x.shape[:2], *out_size(x, kernel, stride, padding)])
    for at_out, places in pools(x, kernel, stride, padding):
        out[at_out] = max(x[place] for place in places)
    return out


def max_pool_grad(upstream, x, kernel, stride, padding):
    grad = np.zeros_like(x)
    for at_out, places in pools(x, kernel, stride, padding):
        grad[max(places, key=lambda place: x[place])] += upstream[at_out]
    return grad


def avg_pool_forward(x, kernel, stride, padding):
    out = np.zeros([*x.shape[:2], *out_size(x, kernel, stride, padding)])
    for at_out, places in pools(x, kernel, stride, padding):
        out[at_out] = sum(x[place] for place in places) / kernel[0] / kernel[1]
    return out


def avg_pool_grad(upstream, x, kernel, stride, padding):
    grad = np.zeros_like(x)
    for at_out, places in pools(x, kernel, stride, padding):
        for place in places:
            grad[place] += upstream[at_out] / kernel[0] / kernel[1]
    return grad


def grad_standardise(node, upstream):
    def mean(arr):
        return arr.mean(axis=(0, 2, 3), keepdims=True)

    return (upstream - mean(upstream) - node.arr * mean(upstream * node.arr)) / node.settings["std"]


class Conv2D:
    def make_parameters(self, bias):
        weight = np.empty((self.out_channels, self.in_channels, *self.kernel))
        std, generator = (2 / weight[0].size) ** 0.5, random.Random()
        weight.flat = [generator.gauss(0, std) for _ in range(weight.size)]
        self.weight = Parameter(weight)
        self.bias, self.has_bias = None, bias
        if bias:
            self.bias = Parameter([0] * self.out_channels)

    def forward(self, x):
        out = conv2d(x, weight=self.weight, padding=self.padding, stride=self.stride)  # noqa: F821
        if self.has_bias:
            out = (out.transpose(0, 2, 3, 1) + self.bias).transpose(0, 3, 1, 2)
        return out


class BatchNorm:
    def forward(self, x):
        if len(x.shape) != 4 or x.shape[1] != self.channels:
            raise ValueError(f"this layer needs (N, {self.channels}, H, W) images, not {x.shape}")
        if self.training and x.arr.size < 2 * self.channels:
            raise ValueError("training needs at least two numbers in each channel")
        RULES["standardise"] = grad_standardise
        rows = x.arr.swapaxes(0, 1).reshape(self.channels, -1)
        mean, var = self.running_mean, self.running_var
        if self.training:
            mean, var = rows.mean(axis=1), rows.var(axis=1)
            self.running_mean += self.momentum * (mean - self.running_mean)
            self.running_var += self.momentum * (rows.var(axis=1, ddof=1) - self.running_var)
        mean, std = mean[:, None, None], np.sqrt(var + self.eps)[:, None, None]
        if self.training:
            standard = Tensor.record("standardise", (x.arr - mean) / std, x, std=std)
        else:
            standard = (x - Tensor(mean, False)) / Tensor(std, False)
        return self.weight.reshape(1, -1, 1, 1) * standard + self.bias.reshape(1, -1, 1, 1)
