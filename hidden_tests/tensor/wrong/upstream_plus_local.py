"""Adds the upstream to the local derivative of a product and stores on every operand."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        x, y = self.history[1], self.history[2]
        x.zero_grad()
        y.zero_grad()
        for t in (x, y):
            if t.requires_grad:
                t.grad = t.grad + (np.ones_like(t.arr) if gradients is None else gradients)
        return x.grad, y.grad

    def grad_matmul(self, gradients=None):
        x, y = self.history[1], self.history[2]
        one = np.ones_like(self.arr)
        if gradients is None:
            if x.requires_grad:
                x.grad = one @ y.arr.T
            if y.requires_grad:
                y.grad = x.arr.T @ one
        else:
            if x.requires_grad:
                x.grad = gradients + one @ y.arr.T
            if y.requires_grad:
                y.grad = gradients + x.arr.T @ one
        return x.grad, y.grad

    def backward(self, gradients=None):
        if self.history[0] != "leaf":
            gx, gy = getattr(self, "grad_" + self.history[0])(gradients)
            self.history[1].backward(gx)
            self.history[2].backward(gy)
