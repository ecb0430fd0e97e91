"""Lab `engine`: automatic differentiation for graphs of any shape and depth.

There are three parts. `Tensor` computes results and records how each was made. A *rule* takes a
gradient back through one operation. `Tensor.backward` walks the graph and applies the rules.

To add an operation of your own, with one operand or two, `record` its result and name its rule:

    def sine(x, frequency):
        return Tensor.record("sine", np.sin(frequency * x.arr), x, frequency=frequency)

    def grad_sine(node, upstream):
        (x,) = node.operands
        frequency = node.settings["frequency"]
        return upstream * frequency * np.cos(frequency * x.arr)

    RULES["sine"] = grad_sine
"""

from contextlib import contextmanager
from numbers import Real
from typing import TYPE_CHECKING, Any, Callable, Dict, Iterator, List, Optional, Tuple, Union

import numpy as np

if TYPE_CHECKING:
    Array = np.typing.NDArray[np.float64]
else:
    Array = np.ndarray
Ints = Union[int, Tuple[int, ...]]  # one number or several, as for a shape or its axes

LEAKY_SLOPE = 0.01
BROADCASTING = ("add", "sub", "mul", "div")


class Tensor:
    """An array that remembers how it was made, so that gradients can flow back to the leaves."""

    recording = True  # False inside `with no_grad():`
    __array_ufunc__ = None  # makes numpy leave `np.float64(2) * tensor` to this class

    def __init__(self, arr: Any, requires_grad: bool = True) -> None:
        self.arr: Array = np.asarray(arr, dtype=float)
        self.requires_grad = requires_grad
        self.shape = self.arr.shape
        self.history: List[Any] = ["leaf", None, None]
        self.settings: Dict[str, Any] = {}
        self.zero_grad()

    def __repr__(self) -> str:
        return f"Tensor({self.arr}, requires_grad={self.requires_grad})"

    def zero_grad(self) -> None:
        """Reset the gradient to zeros."""
        self.grad: Array = np.zeros(self.shape)

    # The graph

    @staticmethod
    def record(
        op: str, arr: Any, left: "Tensor", right: Optional["Tensor"] = None, **settings: Any
    ) -> "Tensor":
        """Wrap `arr`, the result of `op`, in a tensor that knows its operands and settings."""
        result = Tensor(arr, requires_grad=False)
        if Tensor.recording:
            result.history = [op, left, right]
            result.settings = settings
            result.requires_grad = any(operand.requires_grad for operand in result.operands)
        return result

    @property
    def operands(self) -> List["Tensor"]:
        """What this tensor was made from: two tensors, one, or none if it is a leaf."""
        return [operand for operand in self.history[1:] if operand is not None]

    def step_back(self, upstream: Array) -> List[Tuple["Tensor", Array]]:
        """Apply the rule of this tensor's operation. Returns (operand, its gradient) pairs."""
        op, _, right = self.history
        if op == "leaf":
            return []
        returned = RULES[op](self, np.asarray(upstream, dtype=float))
        pairs = []
        for operand, gradient in zip(self.operands, [returned] if right is None else returned):
            if op in BROADCASTING and np.shape(gradient) != operand.shape:
                gradient = unbroadcast(gradient, operand.shape)
            if np.shape(gradient) != operand.shape:
                raise ValueError(
                    f"going back through {op!r} gave a gradient of shape {np.shape(gradient)} "
                    f"to an operand of shape {operand.shape}"
                )
            pairs.append((operand, np.asarray(gradient)))
        return pairs

    def backward(self, gradients: Optional[Array] = None) -> None:
        """Send `gradients` back through the graph, and add to `.grad` of the leaves that want it.

        None means ones, which gives the gradient of the sum of this tensor's elements.
        """
        raise NotImplementedError  # Your code goes here.

    # Arithmetic

    def __add__(self, other: Union["Tensor", float]) -> "Tensor":
        if isinstance(other, Tensor):
            return Tensor.record("add", self.arr + other.arr, self, other)
        return Tensor.record("shift", self.arr + _number(other), self, amount=other)

    def __sub__(self, other: Union["Tensor", float]) -> "Tensor":
        if isinstance(other, Tensor):
            return Tensor.record("sub", self.arr - other.arr, self, other)
        return self + -_number(other)

    def __mul__(self, other: Union["Tensor", float]) -> "Tensor":
        if isinstance(other, Tensor):
            return Tensor.record("mul", self.arr * other.arr, self, other)
        return Tensor.record("scale", self.arr * _number(other), self, factor=other)

    def __truediv__(self, other: Union["Tensor", float]) -> "Tensor":
        if isinstance(other, Tensor):
            return Tensor.record("div", self.arr / other.arr, self, other)
        return self * (1 / _number(other))

    def __neg__(self) -> "Tensor":
        return Tensor.record("neg", -self.arr, self)

    def __pow__(self, exponent: float) -> "Tensor":
        return Tensor.record("pow", self.arr ** _number(exponent), self, exponent=exponent)

    def __radd__(self, number: float) -> "Tensor":
        return self + number

    def __rsub__(self, number: float) -> "Tensor":
        return -self + number

    def __rmul__(self, number: float) -> "Tensor":
        return self * number

    def __rtruediv__(self, number: float) -> "Tensor":
        return self**-1 * number

    def dot(self, other: "Tensor") -> "Tensor":
        """The matrix product, also written `self @ other`. Each side is a vector or a matrix."""
        if not isinstance(other, Tensor):
            raise TypeError(f"cannot multiply a Tensor by a {type(other).__name__}")
        if not {self.arr.ndim, other.arr.ndim} <= {1, 2} or self.shape[-1] != other.shape[0]:
            raise ValueError(f"cannot multiply shapes {self.shape} and {other.shape}")
        return Tensor.record("matmul", self.arr @ other.arr, self, other)

    __matmul__ = dot

    # Shapes and reductions

    def transpose(self, *axes: int) -> "Tensor":
        """Axis i of the result is axis `axes[i]` of this tensor. No axes means reverse them all."""
        ndim = self.arr.ndim
        arr = self.arr.transpose(axes or None)
        order = tuple(axis % ndim for axis in axes) or tuple(reversed(range(ndim)))
        return Tensor.record("transpose", arr, self, axes=order)

    def reshape(self, *shape: Any) -> "Tensor":
        """As in numpy: `reshape(2, 3)`, `reshape((2, 3))` or `reshape(2, -1)`."""
        return Tensor.record("reshape", self.arr.reshape(*shape), self)

    def flatten(self, start: int = 0) -> "Tensor":
        """Merge the axes from `start` on into one."""
        return self.reshape(*self.shape[:start], -1)

    def sum(self, axis: Optional[Ints] = None, keepdims: bool = False) -> "Tensor":
        arr = self.arr.sum(axis=axis, keepdims=keepdims)
        return Tensor.record("sum", arr, self, axis=axis, keepdims=keepdims)

    def mean(self, axis: Optional[Ints] = None, keepdims: bool = False) -> "Tensor":
        arr = self.arr.mean(axis=axis, keepdims=keepdims)
        return Tensor.record("mean", arr, self, axis=axis, keepdims=keepdims)

    # Functions of each element

    def exp(self) -> "Tensor":
        return Tensor.record("exp", np.exp(self.arr), self)

    def log(self) -> "Tensor":
        return Tensor.record("log", np.log(self.arr), self)

    def sigmoid(self) -> "Tensor":
        # This is 1 / (1 + exp(-x)), written so that no x makes it overflow.
        return Tensor.record("sigmoid", np.exp(-np.logaddexp(0, -self.arr)), self)

    def tanh(self) -> "Tensor":
        return Tensor.record("tanh", np.tanh(self.arr), self)

    def relu(self) -> "Tensor":
        return Tensor.record("relu", np.maximum(self.arr, 0), self)

    def leaky_relu(self) -> "Tensor":
        return Tensor.record("leaky_relu", np.maximum(self.arr, LEAKY_SLOPE * self.arr), self)

    def elu(self) -> "Tensor":
        # This is x above 0, and exp(x) - 1 elsewhere.
        arr = np.maximum(self.arr, 0) + np.expm1(np.minimum(self.arr, 0))
        return Tensor.record("elu", arr, self)


def full(shape: Ints, value: float, requires_grad: bool = True) -> Tensor:
    return Tensor(np.full(shape, value), requires_grad)


def zeros(shape: Ints, requires_grad: bool = True) -> Tensor:
    return full(shape, 0, requires_grad)


def ones(shape: Ints, requires_grad: bool = True) -> Tensor:
    return full(shape, 1, requires_grad)


@contextmanager
def no_grad() -> Iterator[None]:
    """Inside `with no_grad():` nothing is recorded, and every result is a frozen leaf."""
    before, Tensor.recording = Tensor.recording, False
    try:
        yield
    finally:
        Tensor.recording = before


def _number(value: object) -> float:
    if not isinstance(value, Real):
        raise TypeError(f"expected a number, not a {type(value).__name__}")
    return float(value)


def unbroadcast(gradient: Array, shape: Tuple[int, ...]) -> Array:
    """An operand of `shape` was broadcast, and `gradient` is for that larger array.

    Return the gradient of the operand itself, in exactly `shape`.
    """
    raise NotImplementedError  # Your code goes here.


# The rules. Each gets `node`, the result of its operation, and `upstream`, the gradient of that
# result. It returns its operand's gradient, or a pair (left, right) if there are two operands.
# It changes nothing. The first four may answer in `node`'s shape: `step_back` does the rest.


def grad_add(node: Tensor, upstream: Array) -> Tuple[Array, Array]:
    """node = left + right"""
    raise NotImplementedError  # Your code goes here.


def grad_sub(node: Tensor, upstream: Array) -> Tuple[Array, Array]:
    """node = left - right"""
    raise NotImplementedError  # Your code goes here.


def grad_mul(node: Tensor, upstream: Array) -> Tuple[Array, Array]:
    """node = left * right, element by element"""
    raise NotImplementedError  # Your code goes here.


def grad_div(node: Tensor, upstream: Array) -> Tuple[Array, Array]:
    """node = left / right, element by element"""
    raise NotImplementedError  # Your code goes here.


def grad_neg(node: Tensor, upstream: Array) -> Array:
    """node = -x"""
    raise NotImplementedError  # Your code goes here.


def grad_shift(node: Tensor, upstream: Array) -> Array:
    """node = x + amount, where the number is `node.settings["amount"]`"""
    raise NotImplementedError  # Your code goes here.


def grad_scale(node: Tensor, upstream: Array) -> Array:
    """node = x * factor, where the number is `node.settings["factor"]`"""
    raise NotImplementedError  # Your code goes here.


def grad_pow(node: Tensor, upstream: Array) -> Array:
    """node = x ** exponent, where the number is `node.settings["exponent"]`"""
    raise NotImplementedError  # Your code goes here.


def grad_matmul(node: Tensor, upstream: Array) -> Tuple[Array, Array]:
    """node = left @ right, where each is a vector or a matrix"""
    raise NotImplementedError  # Your code goes here.


def grad_transpose(node: Tensor, upstream: Array) -> Array:
    """node = x.transpose(*axes), where `node.settings["axes"]` lists every axis, none negative"""
    raise NotImplementedError  # Your code goes here.


def grad_reshape(node: Tensor, upstream: Array) -> Array:
    """node = x.reshape(...) or x.flatten(...)"""
    raise NotImplementedError  # Your code goes here.


def grad_sum(node: Tensor, upstream: Array) -> Array:
    """node = x.sum(axis, keepdims), with both in `node.settings` as the caller gave them"""
    raise NotImplementedError  # Your code goes here.


def grad_mean(node: Tensor, upstream: Array) -> Array:
    """node = x.mean(axis, keepdims), with both in `node.settings` as the caller gave them"""
    raise NotImplementedError  # Your code goes here.


def grad_exp(node: Tensor, upstream: Array) -> Array:
    """node = x.exp()"""
    raise NotImplementedError  # Your code goes here.


def grad_log(node: Tensor, upstream: Array) -> Array:
    """node = x.log(), the natural logarithm"""
    raise NotImplementedError  # Your code goes here.


def grad_sigmoid(node: Tensor, upstream: Array) -> Array:
    """node = x.sigmoid()"""
    raise NotImplementedError  # Your code goes here.


def grad_tanh(node: Tensor, upstream: Array) -> Array:
    """node = x.tanh()"""
    raise NotImplementedError  # Your code goes here.


def grad_relu(node: Tensor, upstream: Array) -> Array:
    """node = x.relu(). At 0 the slope counts as 0."""
    raise NotImplementedError  # Your code goes here.


def grad_leaky_relu(node: Tensor, upstream: Array) -> Array:
    """node = x.leaky_relu(). At 0 the slope counts as LEAKY_SLOPE."""
    raise NotImplementedError  # Your code goes here.


def grad_elu(node: Tensor, upstream: Array) -> Array:
    """node = x.elu()"""
    raise NotImplementedError  # Your code goes here.


RULES: Dict[str, Callable[[Tensor, Array], Any]] = {
    "add": grad_add,
    "sub": grad_sub,
    "mul": grad_mul,
    "div": grad_div,
    "neg": grad_neg,
    "shift": grad_shift,
    "scale": grad_scale,
    "pow": grad_pow,
    "matmul": grad_matmul,
    "transpose": grad_transpose,
    "reshape": grad_reshape,
    "sum": grad_sum,
    "mean": grad_mean,
    "exp": grad_exp,
    "log": grad_log,
    "sigmoid": grad_sigmoid,
    "tanh": grad_tanh,
    "relu": grad_relu,
    "leaky_relu": grad_leaky_relu,
    "elu": grad_elu,
}
