"""Gives both sides of a@a the whole gradient, and adds both."""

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
        a, b = self.history[1:]
        if gradients is None:
            gradients = np.ones(a.shape)
        ga = gradients @ b.arr.T
        gb = a.arr.T @ gradients
        if a is b:
            ga = gb = ga + gb
        return ga, gb

    def backward(self, gradients=None):
        if self.history[0] in ("add", "matmul"):
            ga, gb = getattr(self, "grad_" + self.history[0])(gradients)
            self.history[1].backward(ga)
            self.history[2].backward(gb)
        elif self.requires_grad:
            self.grad += gradients
