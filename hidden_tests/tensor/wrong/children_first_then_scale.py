"""Runs the operands' backward first, then scales their operands' grads by element."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        return np.ones_like(self.arr), np.ones_like(self.arr)

    def grad_matmul(self, gradients=None):
        a, b = self.history[1].arr, self.history[2].arr
        return np.ones_like(a) @ b.T, a.T @ np.ones_like(b)

    def backward(self, gradients=None):
        local = self.grad_add() if self.history[0] == "add" else self.grad_matmul()
        for t, d in zip(self.history[1:], local):
            if t.history[0] == "leaf":
                if t.requires_grad:
                    t.grad += d
            else:
                t.backward()
                for below in t.history[1:]:
                    below.grad = below.grad * d
