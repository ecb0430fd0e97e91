"""The product rule takes history[0] and history[1] for the operands."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        if gradients is None:
            gradients = np.ones_like(self.arr)
        return gradients, gradients

    def grad_matmul(self, gradients=None):
        a = self.history[0]
        b = self.history[1]
        if gradients is None:
            gradients = np.ones_like(self.arr)
        return gradients @ b.arr.T, a.arr.T @ gradients

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            if self.requires_grad:
                self.grad = gradients
        else:
            g = (
                self.grad_add(gradients)
                if self.history[0] == "add"
                else self.grad_matmul(gradients)
            )
            self.history[1].backward(g[0])
            self.history[2].backward(g[1])
