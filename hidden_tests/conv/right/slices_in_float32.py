"""Model-written: a slice for every image, filter and output position, in float32."""

import numpy as np
from engine import Tensor
from modules import Parameter


def pad(x, padding, value=0):
    sides = [(0, 0), (0, 0), (padding[0],) * 2, (padding[1],) * 2]
    return np.pad(x.astype(np.float32), sides, constant_values=value)


def unpad(x, padding):
    return x[:, :, padding[0] : -padding[0] or None, padding[1] : -padding[1] or None]


def blank(xp, depth, kernel, stride):
    rows = len(range(0, xp.shape[2] - kernel[0] + 1, stride[0]))
    columns = len(range(0, xp.shape[3] - kernel[1] + 1, stride[1]))
    return np.zeros((len(xp), depth, rows, columns), np.float32)


def positions(out, kernel, stride):
    for n, k, i, j in np.ndindex(out.shape):
        rows = slice(i * stride[0], i * stride[0] + kernel[0])
        columns = slice(j * stride[1], j * stride[1] + kernel[1])
        yield (n, k, i, j), n, k, rows, columns


def conv2d_forward(x, weight, stride, padding):
    xp = pad(x, padding)
    out = blank(xp, len(weight), weight.shape[2:], stride)
    for at, n, o, rows, columns in positions(out, weight.shape[2:], stride):
        out[at] = np.sum(xp[n, :, rows, columns] * weight[o])
    return out


def conv2d_grad_weight(upstream, x, weight, stride, padding):
    xp, grad = pad(x, padding), np.zeros(weight.shape, np.float32)
    for at, n, o, rows, columns in positions(upstream, weight.shape[2:], stride):
        grad[o] += upstream[at] * xp[n, :, rows, columns]
    return grad


def conv2d_grad_x(upstream, x, weight, stride, padding):
    grad = pad(0 * x, padding)
    for at, n, o, rows, columns in positions(upstream, weight.shape[2:], stride):
        grad[n, :, rows, columns] += upstream[at] * weight[o]
    return unpad(grad, padding)


def pool(xp, kernel, stride, reduce):
    out = blank(xp, xp.shape[1], kernel, stride)
    for at, n, c, rows, columns in positions(out, kernel, stride):
        out[at] = reduce(xp[n, c, rows, columns])
    return out


def max_pool_forward(x, kernel, stride, padding):
    return pool(pad(x, padding, -1e9), kernel, stride, np.max)


def max_pool_grad(upstream, x, kernel, stride, padding):
    xp, grad = pad(x, padding, -1e9), pad(0 * x, padding)
    for at, n, c, rows, columns in positions(upstream, kernel, stride):
        winner = np.unravel_index(np.argmax(xp[n, c, rows, columns]), kernel)
        grad[n, c, rows, columns][winner] += upstream[at]
    return unpad(grad, padding)


def avg_pool_forward(x, kernel, stride, padding):
    return pool(pad(x, padding), kernel, stride, np.mean)


def avg_pool_grad(upstream, x, kernel, stride, padding):
    grad = pad(0 * x, padding)
    for at, n, c, rows, columns in positions(upstream, kernel, stride):
        grad[n, c, rows, columns] += upstream[at] / np.prod(kernel)
    return unpad(grad, padding)


class Conv2D:
    def make_parameters(self, bias):
        shape = (self.out_channels, self.in_channels, *self.kernel)
        std = np.sqrt(2 / np.prod(shape[1:]))
        self.weight = Parameter(np.random.default_rng().normal(0, std, shape).astype(np.float32))
        self.bias = Parameter(np.zeros(shape[0], np.float32)) if bias else None

    def forward(self, x):
        out = conv2d(x, self.weight, self.stride, self.padding)  # noqa: F821
        return out + self.bias.reshape(1, -1, 1, 1) if self.bias else out


class BatchNorm:
    def forward(self, x):
        if len(x.shape) != 4 or x.shape[1] != self.channels:
            raise ValueError(f"this layer needs (N, {self.channels}, H, W) images, not {x.shape}")
        if self.training and x.arr.size < 2 * self.channels:
            raise ValueError("training needs at least two numbers in each channel")
        n, c, h, w = x.shape
        table = x.transpose(0, 2, 3, 1).reshape(-1, c)
        if self.training:
            mean = table.mean(0)
            var = (table * table).mean(0) - mean * mean
            m, size = self.momentum, n * h * w
            self.running_mean = (1 - m) * self.running_mean + m * mean.arr
            self.running_var = (1 - m) * self.running_var + m * var.arr / (1 - 1 / size)
        else:
            mean, var = Tensor(self.running_mean), Tensor(self.running_var)
        table = (table - mean) * (var + self.eps) ** -0.5 * self.weight + self.bias
        return table.reshape(n, h, w, c).transpose(0, 3, 1, 2)
