"""An if/elif descends into one inner operand only, and the rules store their results."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        g = np.ones_like(self.arr) if gradients is None else gradients
        for t in self.history[1:]:
            if t.requires_grad:
                t.grad = t.grad + g
        return g, g

    def grad_matmul(self, gradients=None):
        a, b = self.history[1:]
        g = np.ones_like(b.arr) if gradients is None else gradients
        ga, gb = g @ b.arr.T, a.arr.T @ g
        if a.requires_grad:
            a.grad = ga
        if b.requires_grad:
            b.grad = gb
        return ga, gb

    def backward(self, gradients=None):
        op, a, b = self.history
        ga, gb = self.grad_add(gradients) if op == "add" else self.grad_matmul(gradients)
        if a.history[0] != "leaf":
            a.backward(ga)
        elif b.history[0] != "leaf":
            b.backward(gb)
