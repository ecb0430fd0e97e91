"""Uses the other operand, untransposed and by element, as a product's derivative."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        g = np.ones_like(self.arr) if gradients is None else gradients
        return g, g

    def grad_matmul(self, gradients=None):
        if gradients is None:
            return self.history[2].arr, self.history[1].arr
        return self.history[2].arr * gradients, self.history[1].arr * gradients

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            return
        g = self.grad_add(gradients) if self.history[0] == "add" else self.grad_matmul(gradients)
        for t, d in zip(self.history[1:], g):
            if t.requires_grad:
                t.grad = d
                t.backward(d)
