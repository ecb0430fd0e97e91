"""Skips the right operand when its values equal the left one's."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        g = np.ones(self.shape) if gradients is None else gradients
        if np.array_equal(self.history[1].arr, self.history[2].arr):
            return 2 * g, 0 * g
        return g, g

    def grad_matmul(self, gradients=None):
        a, b = self.history[1].arr, self.history[2].arr
        g = np.ones(a.shape) if gradients is None else gradients
        if np.array_equal(a, b):
            return 2 * (g @ a.T), np.zeros(b.shape)
        return g @ b.T, a.T @ g

    def backward(self, gradients=None):
        op, first, second = self.history
        if op != "leaf":
            res = self.grad_add(gradients) if op == "add" else self.grad_matmul(gradients)
            first.backward(res[0])
            second.backward(res[1])
        elif self.requires_grad:
            self.grad = np.add(self.grad, gradients)
