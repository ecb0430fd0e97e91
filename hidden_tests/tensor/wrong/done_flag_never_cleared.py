"""Marks inner nodes as done to avoid repeats, never clears the mark, and stores on them."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        g = np.ones(self.shape) if gradients is None else gradients
        return g, g

    def grad_matmul(self, gradients=None):
        g = np.ones(self.shape) if gradients is None else gradients
        return g @ self.history[2].arr.T, self.history[1].arr.T @ g

    def backward(self, gradients=None):
        pair = self.grad_add(gradients) if self.history[0] == "add" else self.grad_matmul(gradients)
        for t, g in zip(self.history[1:], pair):
            if not t.requires_grad:
                continue
            t.grad += g
            if t.history[0] != "leaf" and not hasattr(t, "done"):
                t.done = True
                t.backward(g)
