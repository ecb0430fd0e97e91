"""A special case doubles a+a, and both sides are still added."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        out = np.ones(self.shape) if gradients is None else gradients
        if self.history[1] is self.history[2]:
            out = out + out
        return out, out

    def grad_matmul(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        return gradients @ self.history[2].arr.T, self.history[1].arr.T @ gradients

    def backward(self, gradients=None):
        op, first, second = self.history
        if op != "leaf":
            res = self.grad_add(gradients) if op == "add" else self.grad_matmul(gradients)
            first.backward(res[0])
            second.backward(res[1])
        elif self.requires_grad:
            self.grad = np.add(self.grad, gradients)
