"""Lab `conv`: convolution, pooling and batch normalisation, built on `engine` and `modules`.

There are three parts. First come functions on plain numpy arrays, which do the arithmetic. Given
code then makes them operations on tensors. Last come two layers.

A batch of images has the shape (N, C, H, W): images, channels, height and width.
"""

from typing import Any, Dict, Optional, Tuple, Union

import numpy as np
from engine import RULES, Tensor
from modules import Module, Parameter

Pair = Tuple[int, int]  # (along the height, along the width)
IntOrPair = Union[int, Pair]


# BEGIN SOLUTION
def padded(x: np.ndarray, padding: Pair, fill: float = 0) -> np.ndarray:
    """`x` with a border of `fill` around each image."""
    images, channels, height, width = x.shape
    above, beside = padding
    framed = np.full((images, channels, height + 2 * above, width + 2 * beside), fill, dtype=float)
    framed[:, :, above : above + height, beside : beside + width] = x
    return framed


def windows(x: np.ndarray, kernel: Pair, stride: Pair, padding: Pair, fill: float = 0) -> Any:
    """What each output position sees: `[n, c, i, j]` is the window of row i and column j."""
    framed = padded(x, padding, fill)
    everywhere = np.lib.stride_tricks.sliding_window_view(framed, kernel, axis=(2, 3))
    return everywhere[:, :, :: stride[0], :: stride[1]]


def add_up(shares: np.ndarray, x: np.ndarray, stride: Pair, padding: Pair) -> np.ndarray:
    """`windows` in reverse: from the gradient of every window to the gradient of `x`."""
    total = padded(np.zeros(x.shape), padding)
    rows, columns, window_height, window_width = shares.shape[2:]
    for i, j in np.ndindex(rows, columns):
        top, left = i * stride[0], j * stride[1]
        # Windows can overlap, and an element's gradient is the sum over all that hold it.
        total[:, :, top : top + window_height, left : left + window_width] += shares[:, :, i, j]
    # The border is no part of x, so whatever fell on it is dropped.
    (above, beside), (height, width) = padding, x.shape[2:]
    return total[:, :, above : above + height, beside : beside + width]
    # END SOLUTION


# Part 1: plain arrays. `upstream` is the gradient of the forward function's result.


def conv2d_forward(x: np.ndarray, weight: np.ndarray, stride: Pair, padding: Pair) -> np.ndarray:
    """Slide the filters `weight`, (O, C, KH, KW), over `x`. The result is (N, O, OH, OW)."""
    # BEGIN SOLUTION
    # The letters: image n, channel c, filter o, output position (i, j), place (h, w) in a window.
    # einsum multiplies, and sums over each letter that is missing on the right of the arrow.
    seen = windows(x, weight.shape[2:], stride, padding)
    out: np.ndarray = np.einsum("ncijhw,ochw->noij", seen, weight)
    return out
    # END SOLUTION


def conv2d_grad_weight(
    upstream: np.ndarray, x: np.ndarray, weight: np.ndarray, stride: Pair, padding: Pair
) -> np.ndarray:
    """The gradient of `weight` in `conv2d_forward(x, weight, stride, padding)`."""
    # BEGIN SOLUTION
    # A weight is used at every position of every image, each time with the element under it.
    under = windows(x, weight.shape[2:], stride, padding)
    gradient: np.ndarray = np.einsum("noij,ncijhw->ochw", upstream, under)
    return gradient
    # END SOLUTION


def conv2d_grad_x(
    upstream: np.ndarray, x: np.ndarray, weight: np.ndarray, stride: Pair, padding: Pair
) -> np.ndarray:
    """The gradient of `x` in `conv2d_forward(x, weight, stride, padding)`."""
    # BEGIN SOLUTION
    # An element of a window reaches one output of each filter, through the weight above it.
    shares = np.einsum("noij,ochw->ncijhw", upstream, weight)
    return add_up(shares, x, stride, padding)
    # END SOLUTION


def max_pool_forward(x: np.ndarray, kernel: Pair, stride: Pair, padding: Pair) -> np.ndarray:
    """The largest element of each window, channel by channel. The result is (N, C, OH, OW)."""
    # BEGIN SOLUTION
    # A border of zeros would beat negative elements. One of minus infinity beats nothing.
    largest: np.ndarray = windows(x, kernel, stride, padding, -np.inf).max(axis=(4, 5))
    return largest
    # END SOLUTION


def max_pool_grad(
    upstream: np.ndarray, x: np.ndarray, kernel: Pair, stride: Pair, padding: Pair
) -> np.ndarray:
    """The gradient of `x` in `max_pool_forward(x, kernel, stride, padding)`."""
    # BEGIN SOLUTION
    rivals = windows(x, kernel, stride, padding, -np.inf)
    # Number a window's places in reading order. Of equal maxima, argmax picks the first.
    places = np.arange(kernel[0] * kernel[1]).reshape(kernel)
    winner = rivals.reshape(*upstream.shape, places.size).argmax(axis=4)
    has_won = places == winner[..., None, None]
    return add_up(upstream[..., None, None] * has_won, x, stride, padding)
    # END SOLUTION


def avg_pool_forward(x: np.ndarray, kernel: Pair, stride: Pair, padding: Pair) -> np.ndarray:
    """The mean of each window, channel by channel. The result is (N, C, OH, OW)."""
    # BEGIN SOLUTION
    means: np.ndarray = windows(x, kernel, stride, padding).mean(axis=(4, 5))
    return means
    # END SOLUTION


def avg_pool_grad(
    upstream: np.ndarray, x: np.ndarray, kernel: Pair, stride: Pair, padding: Pair
) -> np.ndarray:
    """The gradient of `x` in `avg_pool_forward(x, kernel, stride, padding)`."""
    # BEGIN SOLUTION
    # Every element of a window has the same small say in its mean.
    say = np.ones(kernel) / (kernel[0] * kernel[1])
    return add_up(upstream[..., None, None] * say, x, stride, padding)
    # END SOLUTION


# Part 2: the same as operations on tensors. All of this part is given.


def pair(setting: IntOrPair) -> Pair:
    """One number stands for both directions."""
    along_height, along_width = np.broadcast_to(setting, 2).tolist()
    return along_height, along_width


def conv2d(x: Tensor, weight: Tensor, stride: IntOrPair = 1, padding: IntOrPair = 0) -> Tensor:
    stride, padding = pair(stride), pair(padding)
    _check_fit(x, weight.shape[2:], stride, padding)
    if weight.shape[1] != x.shape[1]:
        raise ValueError(f"filters {weight.shape} and images {x.shape} differ in their channels")
    arr = conv2d_forward(x.arr, weight.arr, stride, padding)
    return Tensor.record("conv2d", arr, x, weight, stride=stride, padding=padding)


def max_pool2d(
    x: Tensor, kernel: IntOrPair, stride: Optional[IntOrPair] = None, padding: IntOrPair = 0
) -> Tensor:
    settings = _pool_settings(x, kernel, stride, padding)
    return Tensor.record("max_pool2d", max_pool_forward(x.arr, **settings), x, **settings)


def avg_pool2d(
    x: Tensor, kernel: IntOrPair, stride: Optional[IntOrPair] = None, padding: IntOrPair = 0
) -> Tensor:
    settings = _pool_settings(x, kernel, stride, padding)
    return Tensor.record("avg_pool2d", avg_pool_forward(x.arr, **settings), x, **settings)


def _pool_settings(
    x: Tensor, kernel: IntOrPair, stride: Optional[IntOrPair], padding: IntOrPair
) -> Dict[str, Any]:
    """With no stride, the windows lie side by side."""
    kernel, stride, padding = (
        pair(kernel),
        pair(kernel if stride is None else stride),
        pair(padding),
    )
    _check_fit(x, kernel, stride, padding)
    if 2 * padding[0] > kernel[0] or 2 * padding[1] > kernel[1]:
        raise ValueError(f"padding {padding} is more than half of the kernel {kernel}")
    return {"kernel": kernel, "stride": stride, "padding": padding}


def _check_fit(x: Tensor, kernel: Tuple[int, ...], stride: Pair, padding: Pair) -> None:
    if len(x.shape) != 4 or len(kernel) != 2:
        raise ValueError(f"need (N, C, H, W) images and a 2-D kernel, not {x.shape} and {kernel}")
    if min(*kernel, *stride) < 1 or min(padding) < 0:
        raise ValueError(f"kernel {kernel}, stride {stride} or padding {padding} is too small")
    if any(k > size + 2 * p for k, size, p in zip(kernel, x.shape[2:], padding)):
        raise ValueError(f"the kernel {kernel} does not fit in {x.shape} with padding {padding}")


def _grad_conv2d(node: Tensor, upstream: np.ndarray) -> Tuple[np.ndarray, np.ndarray]:
    x, weight = node.operands
    return (
        conv2d_grad_x(upstream, x.arr, weight.arr, **node.settings),
        conv2d_grad_weight(upstream, x.arr, weight.arr, **node.settings),
    )


def _grad_max_pool2d(node: Tensor, upstream: np.ndarray) -> np.ndarray:
    return max_pool_grad(upstream, node.operands[0].arr, **node.settings)


def _grad_avg_pool2d(node: Tensor, upstream: np.ndarray) -> np.ndarray:
    return avg_pool_grad(upstream, node.operands[0].arr, **node.settings)


RULES.update(conv2d=_grad_conv2d, max_pool2d=_grad_max_pool2d, avg_pool2d=_grad_avg_pool2d)


# Part 3: layers. These work on tensors, so the engine finds their gradients.


class Conv2D(Module):
    """A convolution that learns its filters and, if wanted, one bias for each."""

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel: IntOrPair,
        stride: IntOrPair = 1,
        padding: IntOrPair = 0,
        bias: bool = True,
    ) -> None:
        super().__init__()
        self.in_channels = in_channels
        self.out_channels = out_channels
        self.kernel = pair(kernel)
        self.stride = pair(stride)
        self.padding = pair(padding)
        self.make_parameters(bias)

    def make_parameters(self, bias: bool) -> None:
        """Make `self.weight`, He normal, and `self.bias`: zeros, or None if it is unwanted."""
        # BEGIN SOLUTION
        # An output adds up fan_in products, and a ReLU after it drops about half the signal.
        fan_in = self.in_channels * self.kernel[0] * self.kernel[1]
        shape = (self.out_channels, self.in_channels, *self.kernel)
        self.weight = Parameter(np.sqrt(2 / fan_in) * np.random.standard_normal(shape))
        self.bias = Parameter(np.zeros(self.out_channels)) if bias else None
        # END SOLUTION

    def forward(self, x: Tensor) -> Tensor:
        """Convolve by calling `conv2d`, and give each channel of the result its bias."""
        # BEGIN SOLUTION
        out = conv2d(x, self.weight, self.stride, self.padding)
        # Broadcasting lines shapes up from the right, and the channels are third from there.
        return out if self.bias is None else out + self.bias.reshape(self.out_channels, 1, 1)
        # END SOLUTION

    def extra_repr(self) -> str:
        sizes = f"{self.in_channels}, {self.out_channels}, {self.kernel}"
        return f"{sizes}, stride={self.stride}, padding={self.padding}"


class BatchNorm(Module):
    """Standardises each channel of a batch of images, then scales and shifts it."""

    def __init__(self, channels: int, eps: float = 1e-5, momentum: float = 0.1) -> None:
        super().__init__()
        self.channels = channels
        self.eps = eps
        self.momentum = momentum
        self.weight = Parameter(np.ones(channels))
        self.bias = Parameter(np.zeros(channels))
        self.running_mean: np.ndarray = np.zeros(channels)
        self.running_var: np.ndarray = np.ones(channels)

    def forward(self, x: Tensor) -> Tensor:
        """What it does depends on `self.training`, as the handout describes."""
        if len(x.shape) != 4 or x.shape[1] != self.channels:
            raise ValueError(f"this layer needs (N, {self.channels}, H, W) images, not {x.shape}")
        if self.training and x.arr.size < 2 * self.channels:
            raise ValueError("training needs at least two numbers in each channel")
        # BEGIN SOLUTION
        per_channel = (self.channels, 1, 1)
        if self.training:
            # The statistics depend on x, so they are tensors too: gradients pass through them.
            mean = x.mean(axis=(0, 2, 3), keepdims=True)
            variance = ((x - mean) ** 2).mean(axis=(0, 2, 3), keepdims=True)
            # A batch lies closer to its own mean than to the true one. This makes up for that.
            count = x.arr.size / self.channels
            unbiased = variance.arr.flatten() * count / (count - 1)
            keep = 1 - self.momentum
            self.running_mean = keep * self.running_mean + self.momentum * mean.arr.flatten()
            self.running_var = keep * self.running_var + self.momentum * unbiased
        else:
            mean = Tensor(self.running_mean.reshape(per_channel))
            variance = Tensor(self.running_var.reshape(per_channel))
        standard = (x - mean) / (variance + self.eps) ** 0.5
        return standard * self.weight.reshape(per_channel) + self.bias.reshape(per_channel)
        # END SOLUTION

    def extra_repr(self) -> str:
        return f"{self.channels}"
