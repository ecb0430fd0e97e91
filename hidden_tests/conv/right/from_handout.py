"""Model-written from the handout and skeleton alone."""

# ruff: noqa: F821  (the given code is grafted back in by name)

import numpy as np
from engine import Tensor
from modules import Module, Parameter


def _pad(x, padding, value=0.0):
    ph, pw = padding
    return np.pad(x, ((0, 0), (0, 0), (ph, ph), (pw, pw)), mode="constant", constant_values=value)


def _unpad(padded, padding):
    ph, pw = padding
    return padded[:, :, ph : padded.shape[2] - ph, pw : padded.shape[3] - pw]


def _out_size(padded, kernel, stride):
    oh = (padded.shape[2] - kernel[0]) // stride[0] + 1
    ow = (padded.shape[3] - kernel[1]) // stride[1] + 1
    return oh, ow


def _windows(padded, kernel, stride):
    """Yield each output position, and a view of its window."""
    oh, ow = _out_size(padded, kernel, stride)
    for i in range(oh):
        for j in range(ow):
            top, left = i * stride[0], j * stride[1]
            yield i, j, padded[:, :, top : top + kernel[0], left : left + kernel[1]]


def conv2d_forward(x: np.ndarray, weight: np.ndarray, stride: Pair, padding: Pair) -> np.ndarray:
    """Slide the filters `weight`, (O, C, KH, KW), over `x`. The result is (N, O, OH, OW)."""
    padded = _pad(x, padding)
    kernel = weight.shape[2:]
    out = np.zeros((len(x), len(weight), *_out_size(padded, kernel, stride)))
    for i, j, window in _windows(padded, kernel, stride):
        out[:, :, i, j] = np.einsum("nchw,ochw->no", window, weight)
    return out


def conv2d_grad_weight(
    upstream: np.ndarray, x: np.ndarray, weight: np.ndarray, stride: Pair, padding: Pair
) -> np.ndarray:
    """The gradient of `weight` in `conv2d_forward(x, weight, stride, padding)`."""
    grad = np.zeros(weight.shape)
    for i, j, window in _windows(_pad(x, padding), weight.shape[2:], stride):
        grad += np.einsum("no,nchw->ochw", upstream[:, :, i, j], window)
    return grad


def conv2d_grad_x(
    upstream: np.ndarray, x: np.ndarray, weight: np.ndarray, stride: Pair, padding: Pair
) -> np.ndarray:
    """The gradient of `x` in `conv2d_forward(x, weight, stride, padding)`."""
    grad = _pad(np.zeros(x.shape), padding)
    for i, j, window in _windows(grad, weight.shape[2:], stride):
        window += np.einsum("no,ochw->nchw", upstream[:, :, i, j], weight)
    return _unpad(grad, padding)


def max_pool_forward(x: np.ndarray, kernel: Pair, stride: Pair, padding: Pair) -> np.ndarray:
    """The largest element of each window, channel by channel. The result is (N, C, OH, OW)."""
    padded = _pad(x, padding, -np.inf)
    out = np.zeros(x.shape[:2] + _out_size(padded, kernel, stride))
    for i, j, window in _windows(padded, kernel, stride):
        out[:, :, i, j] = window.max(axis=(2, 3))
    return out


def max_pool_grad(
    upstream: np.ndarray, x: np.ndarray, kernel: Pair, stride: Pair, padding: Pair
) -> np.ndarray:
    """The gradient of `x` in `max_pool_forward(x, kernel, stride, padding)`."""
    padded = _pad(x, padding, -np.inf)
    grad = np.zeros(padded.shape)
    n, c = np.indices(x.shape[:2])
    for i, j, window in _windows(padded, kernel, stride):
        best = window.reshape(*x.shape[:2], -1).argmax(axis=2)  # the first of any ties
        row, col = np.divmod(best, kernel[1])
        grad[n, c, i * stride[0] + row, j * stride[1] + col] += upstream[:, :, i, j]
    return _unpad(grad, padding)


def avg_pool_forward(x: np.ndarray, kernel: Pair, stride: Pair, padding: Pair) -> np.ndarray:
    """The mean of each window, channel by channel. The result is (N, C, OH, OW)."""
    padded = _pad(x, padding)
    out = np.zeros(x.shape[:2] + _out_size(padded, kernel, stride))
    for i, j, window in _windows(padded, kernel, stride):
        out[:, :, i, j] = window.mean(axis=(2, 3))
    return out


def avg_pool_grad(
    upstream: np.ndarray, x: np.ndarray, kernel: Pair, stride: Pair, padding: Pair
) -> np.ndarray:
    """The gradient of `x` in `avg_pool_forward(x, kernel, stride, padding)`."""
    grad = _pad(np.zeros(x.shape), padding)
    for i, j, window in _windows(grad, kernel, stride):
        window += upstream[:, :, i, j, None, None] / (kernel[0] * kernel[1])
    return _unpad(grad, padding)


class Conv2D(Module):
    def make_parameters(self, bias: bool) -> None:
        """Make `self.weight`, He normal, and `self.bias`: zeros, or None if it is unwanted."""
        kh, kw = self.kernel
        std = np.sqrt(2 / (self.in_channels * kh * kw))
        shape = (self.out_channels, self.in_channels, kh, kw)
        self.weight = Parameter(np.random.normal(0, std, shape))
        self.bias = Parameter(np.zeros(self.out_channels)) if bias else None

    def forward(self, x: Tensor) -> Tensor:
        """Convolve by calling `conv2d`, and give each channel of the result its bias."""
        out = conv2d(x, self.weight, self.stride, self.padding)
        if self.bias is not None:
            out = out + self.bias.reshape(1, -1, 1, 1)
        return out


class BatchNorm(Module):
    def forward(self, x: Tensor) -> Tensor:
        """What it does depends on `self.training`, as the handout describes."""
        if len(x.shape) != 4 or x.shape[1] != self.channels:
            raise ValueError(f"this layer needs (N, {self.channels}, H, W) images, not {x.shape}")
        if self.training and x.arr.size < 2 * self.channels:
            raise ValueError("training needs at least two numbers in each channel")
        shape = (1, self.channels, 1, 1)
        if self.training:
            mean = x.mean(axis=(0, 2, 3), keepdims=True)
            var = ((x - mean) ** 2).mean(axis=(0, 2, 3), keepdims=True)
            count = x.arr.size // self.channels
            unbiased = var.arr.ravel() * count / (count - 1)
            keep = 1 - self.momentum
            self.running_mean = keep * self.running_mean + self.momentum * mean.arr.ravel()
            self.running_var = keep * self.running_var + self.momentum * unbiased
        else:
            mean = Tensor(self.running_mean.reshape(shape), requires_grad=False)
            var = Tensor(self.running_var.reshape(shape), requires_grad=False)
        normed = (x - mean) / (var + self.eps) ** 0.5
        return normed * self.weight.reshape(shape) + self.bias.reshape(shape)
