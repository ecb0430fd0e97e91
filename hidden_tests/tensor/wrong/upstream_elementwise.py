"""The upstream multiplies the product's gradient element by element."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        return gradients, gradients

    def grad_matmul(self, gradients=None):
        J = np.ones(self.shape)
        local = (J @ self.history[2].arr.T, self.history[1].arr.T @ J)
        if gradients is None:
            return local
        return tuple(np.multiply(d, gradients) for d in local)

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            if self.requires_grad:
                self.grad = self.grad + gradients
            return
        if self.history[0] == "add":
            g1, g2 = self.grad_add(gradients)
        else:
            g1, g2 = self.grad_matmul(gradients)
        self.history[1].backward(g1)
        self.history[2].backward(g2)
