"""The rules store and return nothing, so backward restarts from ones at each level."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        for t in (self.history[1], self.history[2]):
            if t.requires_grad:
                t.grad = t.grad + (np.ones(t.shape) if gradients is None else gradients)

    def grad_matmul(self, gradients=None):
        a, b = self.history[1], self.history[2]
        if gradients is None:
            gradients = np.ones(self.shape)
        if a.requires_grad:
            a.grad = gradients @ b.arr.T
        if b.requires_grad:
            b.grad = a.arr.T @ gradients

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            return
        g = self.grad_add(gradients) if self.history[0] == "add" else self.grad_matmul(gradients)
        self.history[1].backward(g)
        self.history[2].backward(g)
