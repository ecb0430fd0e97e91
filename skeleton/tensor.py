"""Lab `tensor`: the chain rule on a computation graph.

Write `grad_add`, `grad_matmul` and `backward`. The rest is given."""

from typing import Any, List, Optional, Tuple

import numpy as np


class Tensor:
    """A matrix that remembers how it was made, so that gradients can flow back to the leaves."""

    def __init__(self, arr: np.ndarray, requires_grad: bool = True) -> None:
        self.arr = arr
        self.requires_grad = requires_grad
        self.shape = arr.shape
        self.history: List[Any] = ["leaf", None, None]
        self.zero_grad()

    def zero_grad(self) -> None:
        """Reset the gradient to zeros."""
        self.grad = np.zeros(self.shape)

    def set_history(self, op: str, operand1: "Tensor", operand2: "Tensor") -> None:
        """Record the operation that made this tensor, and its two operands."""
        self.history = [op, operand1, operand2]
        self.requires_grad = operand1.requires_grad or operand2.requires_grad

    def __add__(self, other: "Tensor") -> "Tensor":
        if not isinstance(other, Tensor):
            raise TypeError(f"cannot add a {type(other).__name__} to a Tensor")
        if self.shape != other.shape:
            raise ArithmeticError(f"cannot add shapes {self.shape} and {other.shape}")
        result = Tensor(self.arr + other.arr)
        result.set_history("add", self, other)
        return result

    def __matmul__(self, other: "Tensor") -> "Tensor":
        if not isinstance(other, Tensor):
            raise TypeError(f"cannot multiply a Tensor by a {type(other).__name__}")
        if len(self.shape) != 2 or len(other.shape) != 2 or self.shape[1] != other.shape[0]:
            raise ArithmeticError(f"cannot multiply shapes {self.shape} and {other.shape}")
        result = Tensor(self.arr @ other.arr)
        result.set_history("matmul", self, other)
        return result

    def grad_add(self, gradients: Optional[np.ndarray] = None) -> Tuple[np.ndarray, np.ndarray]:
        """For `self = left + right`, return the gradients of `left` and of `right`.

        `gradients` arrives from the next operation and has this tensor's shape. None means ones.
        """
        raise NotImplementedError  # Your code goes here.

    def grad_matmul(self, gradients: Optional[np.ndarray] = None) -> Tuple[np.ndarray, np.ndarray]:
        """For `self = left @ right`, return the gradients of `left` and of `right`.

        `gradients` arrives from the next operation and has this tensor's shape. None means ones.
        """
        raise NotImplementedError  # Your code goes here.

    def backward(self, gradients: Optional[np.ndarray] = None) -> None:
        """Send `gradients` back through the graph, and set `.grad` on the leaves that want one.

        None means ones, which gives the gradient of the sum of this tensor's elements.
        """
        raise NotImplementedError  # Your code goes here.
