"""The product rule adds to its operands, and the leaf adds what it is sent as well."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        if gradients is None:
            gradients = np.ones_like(self.arr)
        return gradients, gradients

    def grad_matmul(self, gradients=None):
        a, b = self.history[1], self.history[2]
        if gradients is None:
            gradients = np.ones_like(a.arr)
        if a.requires_grad:
            a.grad = a.grad + gradients @ b.arr.T
        if b.requires_grad:
            b.grad = b.grad + a.arr.T @ gradients
        return a.grad, b.grad

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            if self.requires_grad:
                self.grad = self.grad + gradients
            return
        x, y = self.grad_add(gradients) if self.history[0] == "add" else self.grad_matmul(gradients)
        self.history[1].backward(x)
        self.history[2].backward(y)
