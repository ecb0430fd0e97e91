"""Turns each node into a leaf once its gradient has been sent on."""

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
        if gradients is None:
            gradients = np.ones(self.shape)
        return gradients @ self.history[2].arr.T, self.history[1].arr.T @ gradients

    def backward(self, gradients=None):
        op, a, b = self.history
        if op == "leaf":
            if self.requires_grad:
                self.grad = self.grad + (1 if gradients is None else gradients)
            return
        ga, gb = self.grad_add(gradients) if op == "add" else self.grad_matmul(gradients)
        a.backward(ga)
        b.backward(gb)
        self.history = ["leaf", None, None]  # free the graph like pytorch does
