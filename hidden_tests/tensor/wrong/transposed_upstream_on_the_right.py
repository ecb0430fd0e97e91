"""Transposes the upstream for the right operand and assigns at the leaves."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        g = np.ones_like(self.arr) if gradients is None else gradients
        if self.history[1] is self.history[2]:
            g = g + g
        return g, g

    def grad_matmul(self, gradients=None):
        a, b = self.history[1].arr, self.history[2].arr
        g = np.ones_like(self.arr) if gradients is None else gradients
        return np.dot(g, b.T), np.dot(g, a).T

    def backward(self, gradients=None):
        if self.history[0] == "add":
            pair = self.grad_add(gradients)
        elif self.history[0] == "matmul":
            pair = self.grad_matmul(gradients)
        else:
            self.grad = gradients if self.requires_grad else np.zeros_like(self.arr)
            return
        self.history[1].backward(pair[0])
        self.history[2].backward(pair[1])
