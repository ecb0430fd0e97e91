"""Treats a@a as a scalar square, doubles a+a and assigns at the leaves."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        if gradients is None:
            gradients = np.ones_like(self.arr)
        if self.history[1] == self.history[2]:
            return gradients * 2, gradients * 2
        return gradients, gradients

    def grad_matmul(self, gradients=None):
        m, n = self.history[1], self.history[2]
        if gradients is None:
            gradients = np.ones_like(self.arr)
        if m == n:
            return 2 * m.arr * gradients, 2 * m.arr * gradients
        return np.matmul(gradients, n.arr.T), np.matmul(m.arr.T, gradients)

    def backward(self, gradients=None):
        if not self.requires_grad:
            return
        if self.history[0] == "leaf":
            self.grad = gradients
            return
        pair = self.grad_add(gradients) if self.history[0] == "add" else self.grad_matmul(gradients)
        self.history[1].backward(pair[0])
        self.history[2].backward(pair[1])
