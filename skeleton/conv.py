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


# Part 1: plain arrays. `upstream` is the gradient of the forward function's result.


def conv2d_forward(x: np.ndarray, weight: np.ndarray, stride: Pair, padding: Pair) -> np.ndarray:
    """Slide the filters `weight`, (O, C, KH, KW), over `x`. The result is (N, O, OH, OW)."""
    raise NotImplementedError  # Your code goes here.


def conv2d_grad_weight(
    upstream: np.ndarray, x: np.ndarray, weight: np.ndarray, stride: Pair, padding: Pair
) -> np.ndarray:
    """The gradient of `weight` in `conv2d_forward(x, weight, stride, padding)`."""
    raise NotImplementedError  # Your code goes here.


def conv2d_grad_x(
    upstream: np.ndarray, x: np.ndarray, weight: np.ndarray, stride: Pair, padding: Pair
) -> np.ndarray:
    """The gradient of `x` in `conv2d_forward(x, weight, stride, padding)`."""
    raise NotImplementedError  # Your code goes here.


def max_pool_forward(x: np.ndarray, kernel: Pair, stride: Pair, padding: Pair) -> np.ndarray:
    """The largest element of each window, channel by channel. The result is (N, C, OH, OW)."""
    raise NotImplementedError  # Your code goes here.


def max_pool_grad(
    upstream: np.ndarray, x: np.ndarray, kernel: Pair, stride: Pair, padding: Pair
) -> np.ndarray:
    """The gradient of `x` in `max_pool_forward(x, kernel, stride, padding)`."""
    raise NotImplementedError  # Your code goes here.


def avg_pool_forward(x: np.ndarray, kernel: Pair, stride: Pair, padding: Pair) -> np.ndarray:
    """The mean of each window, channel by channel. The result is (N, C, OH, OW)."""
    raise NotImplementedError  # Your code goes here.


def avg_pool_grad(
    upstream: np.ndarray, x: np.ndarray, kernel: Pair, stride: Pair, padding: Pair
) -> np.ndarray:
    """The gradient of `x` in `avg_pool_forward(x, kernel, stride, padding)`."""
    raise NotImplementedError  # Your code goes here.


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
        raise NotImplementedError  # Your code goes here.

    def forward(self, x: Tensor) -> Tensor:
        """Convolve by calling `conv2d`, and give each channel of the result its bias."""
        raise NotImplementedError  # Your code goes here.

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
        raise NotImplementedError  # Your code goes here.

    def extra_repr(self) -> str:
        return f"{self.channels}"
