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
        # BEGIN SOLUTION
        arrived = {self: np.ones(self.shape) if gradients is None else gradients}
        for node in topological_order(self):
            # Every user of this node has had its turn, so its gradient is complete.
            upstream = arrived.pop(node)
            if node.requires_grad and not node.operands:
                node.grad = node.grad + upstream
            for operand, share in node.step_back(upstream):
                # Never `+=`: a rule may hand the very same array to both of its operands.
                arrived[operand] = arrived.get(operand, 0) + share
        # END SOLUTION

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


# BEGIN SOLUTION
def topological_order(root: Tensor) -> List[Tensor]:
    """`root` and all that it was made from, each tensor once, and after all of its users."""
    users = {root: 0}
    unexplored = [root]
    while unexplored:
        for operand in unexplored.pop().operands:
            if operand not in users:
                users[operand] = 0
                unexplored.append(operand)
            users[operand] += 1

    order = [root]
    for node in order:  # The list grows as we go: a tensor joins it once its last user has.
        for operand in node.operands:
            users[operand] -= 1
            if users[operand] == 0:
                order.append(operand)
    return order
    # END SOLUTION


def unbroadcast(gradient: Array, shape: Tuple[int, ...]) -> Array:
    """An operand of `shape` was broadcast, and `gradient` is for that larger array.

    Return the gradient of the operand itself, in exactly `shape`.
    """
    # BEGIN SOLUTION
    # Broadcasting copies elements, and an element's gradient is the sum over its copies.
    while gradient.ndim > len(shape):
        gradient = gradient.sum(axis=0)
    stretched = tuple(axis for axis, size in enumerate(shape) if size == 1)
    return np.asarray(gradient.sum(axis=stretched, keepdims=True))
    # END SOLUTION


# The rules. Each gets `node`, the result of its operation, and `upstream`, the gradient of that
# result. It returns its operand's gradient, or a pair (left, right) if there are two operands.
# It changes nothing. The first four may answer in `node`'s shape: `step_back` does the rest.


def grad_add(node: Tensor, upstream: Array) -> Tuple[Array, Array]:
    """node = left + right"""
    # BEGIN SOLUTION
    return upstream, upstream
    # END SOLUTION


def grad_sub(node: Tensor, upstream: Array) -> Tuple[Array, Array]:
    """node = left - right"""
    # BEGIN SOLUTION
    return upstream, -upstream
    # END SOLUTION


def grad_mul(node: Tensor, upstream: Array) -> Tuple[Array, Array]:
    """node = left * right, element by element"""
    # BEGIN SOLUTION
    left, right = node.operands
    return upstream * right.arr, upstream * left.arr
    # END SOLUTION


def grad_div(node: Tensor, upstream: Array) -> Tuple[Array, Array]:
    """node = left / right, element by element"""
    # BEGIN SOLUTION
    left, right = node.operands
    return upstream / right.arr, -upstream * left.arr / right.arr**2
    # END SOLUTION


def grad_neg(node: Tensor, upstream: Array) -> Array:
    """node = -x"""
    # BEGIN SOLUTION
    return -upstream
    # END SOLUTION


def grad_shift(node: Tensor, upstream: Array) -> Array:
    """node = x + amount, where the number is `node.settings["amount"]`"""
    # BEGIN SOLUTION
    return upstream
    # END SOLUTION


def grad_scale(node: Tensor, upstream: Array) -> Array:
    """node = x * factor, where the number is `node.settings["factor"]`"""
    # BEGIN SOLUTION
    factor: float = node.settings["factor"]
    return upstream * factor
    # END SOLUTION


def grad_pow(node: Tensor, upstream: Array) -> Array:
    """node = x ** exponent, where the number is `node.settings["exponent"]`"""
    # BEGIN SOLUTION
    (x,) = node.operands
    exponent: float = node.settings["exponent"]
    if exponent == 0:  # A constant. The formula below would give 0 * infinity where x is 0.
        return np.zeros(x.shape)
    return upstream * exponent * x.arr ** (exponent - 1)
    # END SOLUTION


def grad_matmul(node: Tensor, upstream: Array) -> Tuple[Array, Array]:
    """node = left @ right, where each is a vector or a matrix"""
    # BEGIN SOLUTION
    left, right = node.operands
    # A vector acts as one row on the left, and as one column on the right.
    rows = left.arr.reshape(-1, left.shape[-1])
    columns = right.arr.reshape(right.shape[0], -1)
    upstream = np.reshape(upstream, (len(rows), -1))
    return (upstream @ columns.T).reshape(left.shape), (rows.T @ upstream).reshape(right.shape)
    # END SOLUTION


def grad_transpose(node: Tensor, upstream: Array) -> Array:
    """node = x.transpose(*axes), where `node.settings["axes"]` lists every axis, none negative"""
    # BEGIN SOLUTION
    axes = node.settings["axes"]
    # Each axis goes back to where it came from: argsort inverts a permutation.
    return upstream.transpose(np.argsort(axes))
    # END SOLUTION


def grad_reshape(node: Tensor, upstream: Array) -> Array:
    """node = x.reshape(...) or x.flatten(...)"""
    # BEGIN SOLUTION
    (x,) = node.operands
    return upstream.reshape(x.shape)
    # END SOLUTION


def grad_sum(node: Tensor, upstream: Array) -> Array:
    """node = x.sum(axis, keepdims), with both in `node.settings` as the caller gave them"""
    # BEGIN SOLUTION
    (x,) = node.operands
    axis = node.settings["axis"]
    # Put back the axes that the sum removed. Every element then gets its total's gradient.
    if axis is not None and not node.settings["keepdims"]:
        upstream = np.expand_dims(upstream, axis)
    return np.broadcast_to(upstream, x.shape)
    # END SOLUTION


def grad_mean(node: Tensor, upstream: Array) -> Array:
    """node = x.mean(axis, keepdims), with both in `node.settings` as the caller gave them"""
    # BEGIN SOLUTION
    (x,) = node.operands
    count = x.arr.size / node.arr.size  # how many elements went into each mean
    return grad_sum(node, upstream) / count
    # END SOLUTION


def grad_exp(node: Tensor, upstream: Array) -> Array:
    """node = x.exp()"""
    # BEGIN SOLUTION
    slope = node.arr  # exp is its own derivative
    return upstream * slope
    # END SOLUTION


def grad_log(node: Tensor, upstream: Array) -> Array:
    """node = x.log(), the natural logarithm"""
    # BEGIN SOLUTION
    (x,) = node.operands
    return upstream / x.arr
    # END SOLUTION


def grad_sigmoid(node: Tensor, upstream: Array) -> Array:
    """node = x.sigmoid()"""
    # BEGIN SOLUTION
    # Written with the result, which lies between 0 and 1, the slope cannot overflow.
    return upstream * node.arr * (1 - node.arr)
    # END SOLUTION


def grad_tanh(node: Tensor, upstream: Array) -> Array:
    """node = x.tanh()"""
    # BEGIN SOLUTION
    return upstream * (1 - node.arr**2)
    # END SOLUTION


def grad_relu(node: Tensor, upstream: Array) -> Array:
    """node = x.relu(). At 0 the slope counts as 0."""
    # BEGIN SOLUTION
    (x,) = node.operands
    return np.where(x.arr > 0, upstream, 0)
    # END SOLUTION


def grad_leaky_relu(node: Tensor, upstream: Array) -> Array:
    """node = x.leaky_relu(). At 0 the slope counts as LEAKY_SLOPE."""
    # BEGIN SOLUTION
    (x,) = node.operands
    return np.where(x.arr > 0, upstream, LEAKY_SLOPE * upstream)
    # END SOLUTION


def grad_elu(node: Tensor, upstream: Array) -> Array:
    """node = x.elu()"""
    # BEGIN SOLUTION
    (x,) = node.operands
    # Below 0 the result is exp(x) - 1, so its slope, exp(x), is the result plus 1.
    return upstream * np.where(x.arr > 0, 1, node.arr + 1)
    # END SOLUTION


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
