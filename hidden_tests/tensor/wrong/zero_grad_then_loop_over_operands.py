"""A looping copy of the class favourite: clear, store, multiply by element, pass the total."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        for t in self.history[1:]:
            t.zero_grad()
        for t in self.history[1:]:
            if t.requires_grad:
                if gradients is None:
                    t.grad += np.ones_like(t.arr)
                else:
                    t.grad = np.ones_like(t.arr) * gradients
        return self.history[1].grad, self.history[2].grad

    def grad_matmul(self, gradients=None):
        x, y = self.history[1:]
        dx = np.ones_like(x.arr) @ y.arr.T
        dy = x.arr.T @ np.ones_like(y.arr)
        if gradients is not None:
            dx = dx * gradients
            dy = dy * gradients
        if x.requires_grad:
            x.grad += dx
        if y.requires_grad:
            y.grad += dy
        return x.grad, y.grad

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            if self.requires_grad:
                self.grad = gradients
            return
        rule = self.grad_add if self.history[0] == "add" else self.grad_matmul
        for t, g in zip(self.history[1:], rule(gradients)):
            t.backward(g)
