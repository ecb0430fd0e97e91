"""Doubles for a repeated operand although both sides are added, with in-place float ones."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        a, b = self.history[1], self.history[2]
        if gradients is None:
            return np.ones(a.shape), np.ones(b.shape)
        if a is b:
            return 2 * gradients, 2 * gradients
        return gradients, gradients

    def grad_matmul(self, gradients=None):
        a, b = self.history[1], self.history[2]
        if gradients is None:
            return np.ones(b.shape) @ b.arr.T, a.arr.T @ np.ones(a.shape)
        return gradients @ b.arr.T, a.arr.T @ gradients

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            if self.requires_grad:
                self.grad += gradients
            return
        g = self.grad_add(gradients) if self.history[0] == "add" else self.grad_matmul(gradients)
        self.history[1].backward(g[0])
        self.history[2].backward(g[1])
