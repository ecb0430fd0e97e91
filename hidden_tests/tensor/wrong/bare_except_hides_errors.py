"""A bare except turns the error from == None into ones."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        g = np.ones(self.arr.shape) if gradients is None else gradients
        return (g.copy(), g.copy())

    def grad_matmul(self, gradients=None):
        a, b = self.history[1].arr, self.history[2].arr
        try:
            if gradients == None:  # noqa: E711
                gradients = np.ones(a.shape)
        except:  # noqa: E722
            gradients = np.ones(a.shape)
        return gradients @ b.T, a.T @ gradients

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            if self.requires_grad:
                self.grad = self.grad + gradients
            return
        out = self.grad_add(gradients) if self.history[0] == "add" else self.grad_matmul(gradients)
        if gradients is not None:
            self.grad = gradients
        self.history[1].backward(out[0])
        self.history[2].backward(out[1])
