"""Lab `modules`: layers, losses and optimisers, built on the lab `engine`.

A *module* holds parameters and other modules, and computes with them. A *loss* says in one number
how wrong the result is. An *optimiser* moves the parameters so that the loss falls.
"""

from typing import Any, Dict, Iterable, List

import numpy as np
from engine import Tensor


class Parameter(Tensor):
    """A tensor that a module learns. Only its class sets it apart from any other leaf."""


class Module:
    """A part of a network. A subclass calls `super().__init__()` before it sets any attribute.

    Its *members* are those of its attributes that hold a Parameter or a Module at present. A member
    that is a Module is a *child*.
    """

    training = True

    # Registration. Add __init__, __setattr__ and __delattr__ here, to keep track of the members.

    def forward(self, *inputs: Any, **options: Any) -> Tensor:
        """What the module computes. Each subclass has its own; leave this one as it is."""
        raise NotImplementedError

    def __call__(self, *inputs: Any, **options: Any) -> Tensor:
        return self.forward(*inputs, **options)

    def parameters(self) -> List[Parameter]:
        """The parameters of this module and of every module below it, each once, in any order."""
        raise NotImplementedError  # Your code goes here.

    def num_parameters(self) -> int:
        """How many numbers those parameters hold."""
        raise NotImplementedError  # Your code goes here.

    def to_dict(self) -> Dict[str, np.ndarray]:
        """A copy of each parameter's array, under every path that leads to it: "first.weight"."""
        raise NotImplementedError  # Your code goes here.

    def train(self, mode: bool = True) -> "Module":
        """Set `training` to `mode` in this module and in every module below it. Returns self."""
        raise NotImplementedError  # Your code goes here.

    def eval(self) -> "Module":
        """Set `training` to False in this module and in every module below it. Returns self."""
        raise NotImplementedError  # Your code goes here.

    def extra_repr(self) -> str:
        """The module's settings, as one line of text."""
        return ""

    def __repr__(self) -> str:
        """The class's name, its settings and its children, laid out as the handout shows."""
        raise NotImplementedError  # Your code goes here.


# Layers


class Linear(Module):
    """Maps each row of an (N, in_features) input to a row of out_features numbers."""

    def __init__(self, in_features: int, out_features: int, bias: bool = True) -> None:
        """Make `self.weight`, Xavier normal, and `self.bias`: zeros, or None if it is unwanted."""
        super().__init__()
        self.in_features = in_features
        self.out_features = out_features
        raise NotImplementedError  # Your code goes here.

    def forward(self, x: Tensor) -> Tensor:
        raise NotImplementedError  # Your code goes here.

    def extra_repr(self) -> str:
        return f"{self.in_features}, {self.out_features}"


class LayerNorm(Module):
    """Standardises its input along the last axis, which is `size` long, then scales and shifts."""

    def __init__(self, size: int, eps: float = 1e-5) -> None:
        super().__init__()
        self.size = size
        self.eps = eps
        self.weight = Parameter(np.ones(size))
        self.bias = Parameter(np.zeros(size))

    def forward(self, x: Tensor) -> Tensor:
        raise NotImplementedError  # Your code goes here.

    def extra_repr(self) -> str:
        return f"{self.size}"


class Dropout(Module):
    """In training, drops each element with probability `p`, keeping its expected value."""

    def __init__(self, p: float = 0.5) -> None:
        super().__init__()
        if not 0 <= p < 1:
            raise ValueError(f"p must be at least 0 and less than 1, not {p}")
        self.p = p

    def forward(self, x: Tensor) -> Tensor:
        raise NotImplementedError  # Your code goes here.

    def extra_repr(self) -> str:
        return f"p={self.p}"


class ReLU(Module):
    """Replaces each negative element with 0."""

    def forward(self, x: Tensor) -> Tensor:
        raise NotImplementedError  # Your code goes here.


class Sequential(Module):
    """Applies its layers one after another. They are its children, named "0", "1" and so on."""

    def __init__(self, *layers: Module) -> None:
        super().__init__()
        raise NotImplementedError  # Your code goes here.

    def forward(self, x: Tensor) -> Tensor:
        raise NotImplementedError  # Your code goes here.


# Losses. Each returns a tensor of shape ().


def mse_loss(prediction: Tensor, target: Tensor) -> Tensor:
    """The mean squared difference, over all elements, of two tensors of the same shape."""
    raise NotImplementedError  # Your code goes here.


def cross_entropy(logits: Tensor, labels: np.ndarray) -> Tensor:
    """The mean over the rows of -log(the probability that softmax gives to the row's label).

    `logits` has shape (N, C), and `labels` holds N integers from 0 to C - 1.
    """
    raise NotImplementedError  # Your code goes here.


# Optimisers


class Optimiser:
    """Holds the parameters to train. A subclass's `step` gives each of them a new `arr`."""

    def __init__(self, parameters: Iterable[Parameter], lr: float) -> None:
        self.parameters = list(parameters)
        self.lr = lr

    def zero_grad(self) -> None:
        """Reset the gradient of every parameter to zeros."""
        raise NotImplementedError  # Your code goes here.


class SGD(Optimiser):
    """Gradient descent with the learning rate `lr`."""

    def step(self) -> None:
        raise NotImplementedError  # Your code goes here.


class Adam(Optimiser):
    """Gradient descent in which each element's step is scaled by its recent gradients."""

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
        raise NotImplementedError  # Your code goes here.

    def step(self) -> None:
        raise NotImplementedError  # Your code goes here.
