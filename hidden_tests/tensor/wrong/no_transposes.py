"""Multiplies by the other operand without transposing it."""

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
        return gradients @ self.history[2].arr, self.history[1].arr @ gradients

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            self.grad = gradients
        else:
            z = (
                self.grad_add(gradients)
                if self.history[0] == "add"
                else self.grad_matmul(gradients)
            )
            self.history[1].backward(z[0])
            self.history[2].backward(z[1])
