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

    # BEGIN SOLUTION
    def __init__(self) -> None:
        self._members: Dict[str, Parameter | Module] = {}

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if isinstance(value, (Parameter, Module)):
            self._members[name] = value
        else:
            self._members.pop(name, None)  # It may have been a member until now.

    def __delattr__(self, name: str) -> None:
        super().__delattr__(name)
        self._members.pop(name, None)

    def _children(self) -> Dict[str, "Module"]:
        members = self._members.items()
        return {name: member for name, member in members if isinstance(member, Module)}

    # END SOLUTION

    def forward(self, *inputs: Any, **options: Any) -> Tensor:
        """What the module computes. Each subclass has its own; leave this one as it is."""
        raise NotImplementedError

    def __call__(self, *inputs: Any, **options: Any) -> Tensor:
        return self.forward(*inputs, **options)

    def parameters(self) -> List[Parameter]:
        """The parameters of this module and of every module below it, each once, in any order."""
        # BEGIN SOLUTION
        found: List[Parameter] = []
        for member in self._members.values():
            found += member.parameters() if isinstance(member, Module) else [member]
        # A shared parameter is found twice, and an optimiser would then move it twice.
        return list(dict.fromkeys(found))
        # END SOLUTION

    def num_parameters(self) -> int:
        """How many numbers those parameters hold."""
        # BEGIN SOLUTION
        return sum(parameter.arr.size for parameter in self.parameters())
        # END SOLUTION

    def to_dict(self) -> Dict[str, np.ndarray]:
        """A copy of each parameter's array, under every path that leads to it: "first.weight"."""
        # BEGIN SOLUTION
        arrays = {}
        for name, member in self._members.items():
            if isinstance(member, Module):
                for path, arr in member.to_dict().items():
                    arrays[f"{name}.{path}"] = arr
            else:
                arrays[name] = member.arr.copy()
        return arrays
        # END SOLUTION

    def train(self, mode: bool = True) -> "Module":
        """Set `training` to `mode` in this module and in every module below it. Returns self."""
        # BEGIN SOLUTION
        self.training = mode
        for child in self._children().values():
            child.train(mode)
        return self
        # END SOLUTION

    def eval(self) -> "Module":
        """Set `training` to False in this module and in every module below it. Returns self."""
        # BEGIN SOLUTION
        return self.train(False)
        # END SOLUTION

    def extra_repr(self) -> str:
        """The module's settings, as one line of text."""
        return ""

    def __repr__(self) -> str:
        """The class's name, its settings and its children, laid out as the handout shows."""
        # BEGIN SOLUTION
        text = f"{type(self).__name__}({self.extra_repr()}"
        for name, child in self._children().items():
            # Each level indents all the lines of the level below.
            text += f"\n({name}): {child!r}".replace("\n", "\n  ")
        return text + ("\n)" if self._children() else ")")
        # END SOLUTION


# Layers


class Linear(Module):
    """Maps each row of an (N, in_features) input to a row of out_features numbers."""

    def __init__(self, in_features: int, out_features: int, bias: bool = True) -> None:
        """Make `self.weight`, Xavier normal, and `self.bias`: zeros, or None if it is unwanted."""
        super().__init__()
        self.in_features = in_features
        self.out_features = out_features
        # BEGIN SOLUTION
        # With this spread, values keep about their size going forward, and gradients going back.
        spread = np.sqrt(2 / (in_features + out_features))
        self.weight = Parameter(spread * np.random.randn(in_features, out_features))
        self.bias = Parameter(np.zeros(out_features)) if bias else None
        # END SOLUTION

    def forward(self, x: Tensor) -> Tensor:
        # BEGIN SOLUTION
        product = x @ self.weight
        return product if self.bias is None else product + self.bias
        # END SOLUTION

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
        # BEGIN SOLUTION
        # The mean and the variance depend on x, so they are tensors too: gradients pass through.
        centred = x - x.mean(axis=-1, keepdims=True)
        variance = (centred**2).mean(axis=-1, keepdims=True)
        return centred / (variance + self.eps) ** 0.5 * self.weight + self.bias
        # END SOLUTION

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
        # BEGIN SOLUTION
        if not self.training:
            return x
        kept = np.random.random(x.shape) >= self.p
        # A share of 1 - p is kept, so dividing by that makes up for the rest.
        return x * Tensor(kept / (1 - self.p), requires_grad=False)
        # END SOLUTION

    def extra_repr(self) -> str:
        return f"p={self.p}"


class ReLU(Module):
    """Replaces each negative element with 0."""

    def forward(self, x: Tensor) -> Tensor:
        # BEGIN SOLUTION
        return x.relu()
        # END SOLUTION


class Sequential(Module):
    """Applies its layers one after another. They are its children, named "0", "1" and so on."""

    def __init__(self, *layers: Module) -> None:
        super().__init__()
        # BEGIN SOLUTION
        self.layers = layers
        for place, layer in enumerate(layers):
            setattr(self, str(place), layer)  # What lies in a tuple is no member.
        # END SOLUTION

    def forward(self, x: Tensor) -> Tensor:
        # BEGIN SOLUTION
        for layer in self.layers:
            x = layer(x)
        return x
        # END SOLUTION


# Losses. Each returns a tensor of shape ().


def mse_loss(prediction: Tensor, target: Tensor) -> Tensor:
    """The mean squared difference, over all elements, of two tensors of the same shape."""
    # BEGIN SOLUTION
    return ((prediction - target) ** 2).mean()
    # END SOLUTION


def cross_entropy(logits: Tensor, labels: np.ndarray) -> Tensor:
    """The mean over the rows of -log(the probability that softmax gives to the row's label).

    `logits` has shape (N, C), and `labels` holds N integers from 0 to C - 1.
    """
    # BEGIN SOLUTION
    # Softmax ignores a shift of a whole row. With each row's largest logit at 0, exp cannot
    # overflow, and the sum is at least 1, so its logarithm is safe too.
    shifted = logits - Tensor(logits.arr.max(axis=1, keepdims=True), requires_grad=False)
    log_probabilities = shifted - shifted.exp().sum(axis=1, keepdims=True).log()
    one_hot = Tensor(np.eye(logits.shape[1])[labels], requires_grad=False)
    return -(log_probabilities * one_hot).sum(axis=1).mean()
    # END SOLUTION


# Optimisers


class Optimiser:
    """Holds the parameters to train. A subclass's `step` gives each of them a new `arr`."""

    def __init__(self, parameters: Iterable[Parameter], lr: float) -> None:
        self.parameters = list(parameters)
        self.lr = lr

    def zero_grad(self) -> None:
        """Reset the gradient of every parameter to zeros."""
        # BEGIN SOLUTION
        for parameter in self.parameters:
            parameter.zero_grad()
        # END SOLUTION


class SGD(Optimiser):
    """Gradient descent with the learning rate `lr`."""

    def step(self) -> None:
        # BEGIN SOLUTION
        for parameter in self.parameters:
            parameter.arr = parameter.arr - self.lr * parameter.grad
        # END SOLUTION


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
        # BEGIN SOLUTION
        self.steps = 0
        # Running averages of each parameter's gradient, and of its square.
        self.m = [np.zeros(parameter.shape) for parameter in self.parameters]
        self.v = [np.zeros(parameter.shape) for parameter in self.parameters]
        # END SOLUTION

    def step(self) -> None:
        # BEGIN SOLUTION
        self.steps += 1
        for i, parameter in enumerate(self.parameters):
            self.m[i] = self.beta1 * self.m[i] + (1 - self.beta1) * parameter.grad
            self.v[i] = self.beta2 * self.v[i] + (1 - self.beta2) * parameter.grad**2
            # The averages began at 0, so they are too small by exactly these factors.
            m_hat = self.m[i] / (1 - self.beta1**self.steps)
            v_hat = self.v[i] / (1 - self.beta2**self.steps)
            parameter.arr = parameter.arr - self.lr * m_hat / (np.sqrt(v_hat) + self.eps)
        # END SOLUTION
