"""Tries an element-wise product with the upstream and drops it when that raises."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        a, b = self.history[1], self.history[2]
        a.zero_grad()
        b.zero_grad()
        for t in [a, b]:
            if t.requires_grad:
                try:
                    t.grad = t.grad + gradients
                except:  # noqa: E722
                    t.grad = t.grad + 1
        return a.grad, b.grad

    def grad_matmul(self, gradients=None):
        a, b = self.history[1], self.history[2]
        local = [np.ones(self.shape) @ b.arr.T, a.arr.T @ np.ones(self.shape)]
        for t, d in zip([a, b], local):
            if t.requires_grad:
                try:
                    t.grad = t.grad + d * gradients
                except:  # noqa: E722
                    t.grad = t.grad + d
        return a.grad, b.grad

    def backward(self, gradients=None):
        if self.history[1] is None:
            return
        r = self.grad_add(gradients) if self.history[0] == "add" else self.grad_matmul(gradients)
        self.history[1].backward(r[0])
        self.history[2].backward(r[1])
