"""A frozen left operand ends the product rule before the right one is served."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        a, b = self.history[1], self.history[2]
        a.zero_grad()
        b.zero_grad()
        g = np.ones_like(self.arr) if gradients is None else gradients
        if a.requires_grad:
            a.grad += g
        if b.requires_grad:
            b.grad += g
        return a.grad, b.grad

    def grad_matmul(self, gradients=None):
        a, b = self.history[1], self.history[2]
        if not a.requires_grad:
            return a.grad, b.grad
        g = np.ones_like(a.arr) if gradients is None else gradients
        a.grad += g @ b.arr.T
        if b.requires_grad:
            b.grad += a.arr.T @ g
        return a.grad, b.grad

    def backward(self, gradients=None):
        if self.history[0] in ("add", "matmul"):
            g = (
                self.grad_add(gradients)
                if self.history[0] == "add"
                else self.grad_matmul(gradients)
            )
            self.history[1].backward(g[0])
            self.history[2].backward(g[1])
