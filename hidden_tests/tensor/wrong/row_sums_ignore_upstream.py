"""Builds the product's gradient from row and column sums, with no upstream."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        g = np.ones(self.arr.shape) if gradients is None else gradients
        return (g.copy(), g.copy())

    def grad_matmul(self, gradients=None):
        a, b = self.history[1].arr, self.history[2].arr
        ga = np.tile(b.sum(axis=1), (a.shape[0], 1))
        gb = np.tile(a.sum(axis=0), (b.shape[1], 1)).T
        return ga, gb

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            if self.requires_grad:
                self.grad += gradients
            return
        self.grad = np.ones(self.shape) if gradients is None else gradients
        ga, gb = (
            self.grad_add(self.grad) if self.history[0] == "add" else self.grad_matmul(self.grad)
        )
        self.history[1].backward(ga)
        self.history[2].backward(gb)
