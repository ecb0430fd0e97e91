"""The product rule applies the upstream, then backward multiplies by it again."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        if gradients is None:
            return np.ones_like(self.arr), np.ones_like(self.arr)
        return gradients, gradients

    def grad_matmul(self, gradients=None):
        if gradients is None:
            gradients = np.ones_like(self.history[1].arr)
        return gradients @ self.history[2].arr.T, self.history[1].arr.T @ gradients

    def backward(self, gradients=None):
        op, a, b = self.history
        if op == "leaf":
            return
        if op == "add":
            ga, gb = self.grad_add(gradients)
        else:
            ga, gb = self.grad_matmul(gradients)
            if gradients is not None:
                ga, gb = ga * gradients, gb * gradients
        if a.requires_grad:
            a.grad += ga
            a.backward(ga)
        if b.requires_grad:
            b.grad += gb
            b.backward(gb)
