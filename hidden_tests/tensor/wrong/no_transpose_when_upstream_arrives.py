"""The branch for an arriving upstream loses both transposes; leaves are assigned."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        a, b = self.history[1], self.history[2]
        if gradients is None:
            n = self.history.count(a)
            return np.full(a.shape, n), np.full(b.shape, n)
        return gradients, gradients

    def grad_matmul(self, gradients=None):
        a, b = self.history[1], self.history[2]
        if gradients is None:
            return np.ones(a.shape) @ b.arr.T, a.arr.T @ np.ones(b.shape)
        return gradients @ b.arr, a.arr @ gradients

    def backward(self, gradients=None):
        if gradients is not None and self.requires_grad:
            self.grad = gradients
        if self.history[0] == "leaf":
            return
        g = self.grad_add(gradients) if self.history[0] == "add" else self.grad_matmul(gradients)
        self.history[1].backward(g[0])
        self.history[2].backward(g[1])
