"""Asks for the truth of the upstream array, and keeps a gradient on every node."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        # d(a+b)/da = 1 and d(a+b)/db = 1
        da = np.ones(self.history[1].shape)
        db = np.ones(self.history[2].shape)
        if gradients is not None:
            da = da * gradients
            db = db * gradients
        return da, db

    def grad_matmul(self, gradients=None):
        if not gradients:
            gradients = np.ones_like(self.history[2].arr)
        return (gradients @ self.history[2].arr.T, self.history[1].arr.T @ gradients)

    def backward(self, gradients=None):
        if gradients is not None and self.requires_grad:
            self.grad = self.grad + gradients
        if self.history[0] == "leaf":
            return
        p, q = self.grad_add(gradients) if self.history[0] == "add" else self.grad_matmul(gradients)
        self.history[1].backward(p)
        self.history[2].backward(q)
