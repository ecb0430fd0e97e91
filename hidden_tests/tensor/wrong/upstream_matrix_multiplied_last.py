"""Chains by multiplying the local gradient with the upstream as matrices."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        g = gradients
        if g is None:
            g = np.ones_like(self.arr)
        if self.history[1] == self.history[2]:
            g = g * 2
        return g, g

    def grad_matmul(self, gradients=None):
        a, b = self.history[1].arr, self.history[2].arr
        d1 = np.ones_like(a) @ b.T
        d2 = a.T @ np.ones_like(b)
        if gradients is None:
            return d1, d2
        return gradients @ d1, gradients @ d2

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            if self.requires_grad:
                self.grad = gradients
            return
        if self.history[0] == "add":
            x, y = self.grad_add(gradients)
        if self.history[0] == "matmul":
            x, y = self.grad_matmul(gradients)
        self.history[1].backward(x)
        self.history[2].backward(y)
