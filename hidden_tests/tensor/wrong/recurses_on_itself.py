"""Calls backward on itself in place of its inner operand, with stores in the rules."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        g = np.ones_like(self.arr) if gradients is None else gradients
        for t in self.history[1:]:
            if t.requires_grad:
                t.grad += g
        return g, g

    def grad_matmul(self, gradients=None):
        a, b = self.history[1:]
        g = np.ones_like(self.arr) if gradients is None else gradients
        if a.requires_grad:
            a.grad = g @ b.arr.T
        if b.requires_grad:
            b.grad = a.arr.T @ g
        return a.grad, b.grad

    def backward(self, gradients=None):
        res = self.grad_add(gradients) if self.history[0] == "add" else self.grad_matmul(gradients)
        for i in [1, 2]:
            if self.history[i].history[0] != "leaf":
                self.backward(gradients)
        return res
