"""grad_add clears its operands, and grad_matmul adds the upstream."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        self.history[1].zero_grad()
        self.history[2].zero_grad()
        if gradients is None:
            gradients = np.ones(self.shape)
        return gradients, gradients

    def grad_matmul(self, gradients=None):
        a, b = self.history[1].arr, self.history[2].arr
        extra = 0 if gradients is None else gradients
        return np.ones(a.shape) @ b.T + extra, a.T @ np.ones(b.shape) + extra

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
