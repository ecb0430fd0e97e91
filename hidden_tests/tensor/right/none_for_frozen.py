"""The rules honour requires_grad by returning None."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        g = np.ones(self.shape) if gradients is None else gradients
        return tuple(g if t.requires_grad else None for t in self.history[1:])

    def grad_matmul(self, gradients=None):
        g = np.ones(self.shape) if gradients is None else gradients
        x, w = self.history[1:]
        return (g @ w.arr.T if x.requires_grad else None, x.arr.T @ g if w.requires_grad else None)

    def backward(self, gradients=None):
        name, x, w = self.history
        if name == "leaf":
            self.grad = self.grad + gradients
            return
        dx, dw = self.grad_matmul(gradients) if name == "matmul" else self.grad_add(gradients)
        if dx is not None:
            x.backward(dx)
        if dw is not None:
            w.backward(dw)
