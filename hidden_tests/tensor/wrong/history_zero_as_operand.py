"""Takes the operands from slots 0 and 1 of history."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        return gradients, gradients

    def grad_matmul(self, gradients=None):
        a = self.history[0]
        b = self.history[1]
        if gradients is None:
            gradients = np.ones(self.shape)
        return gradients @ b.arr.T, a.arr.T @ gradients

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
