"""A leaf adopts the first array it is sent and later adds to it in place."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        return gradients, gradients

    def grad_matmul(self, gradients=None):
        a, b = self.history[1], self.history[2]
        if gradients is None:
            gradients = np.ones((len(a.arr), len(a.arr)))
        return gradients @ b.arr.T, a.arr.T @ gradients

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            if self.requires_grad:
                if not self.grad.any():
                    self.grad = gradients
                else:
                    self.grad += gradients
            return
        u, v = self.grad_add(gradients) if self.history[0] == "add" else self.grad_matmul(gradients)
        self.history[1].backward(u)
        self.history[2].backward(v)
