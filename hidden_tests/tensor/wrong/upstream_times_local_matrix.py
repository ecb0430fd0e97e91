"""Multiplies the upstream into the all-ones derivative with @ and assigns it."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        a, b = self.history[1], self.history[2]
        k = 2 if id(a) == id(b) else 1
        if gradients is None:
            gradients = np.ones_like(a.arr)
        a.grad = k * gradients if a.requires_grad else np.zeros_like(a.arr)
        b.grad = k * gradients if b.requires_grad else np.zeros_like(b.arr)
        return a.grad, b.grad

    def grad_matmul(self, gradients=None):
        a, b = self.history[1], self.history[2]
        da = np.ones_like(a.arr) @ b.arr.T
        db = a.arr.T @ np.ones_like(b.arr)
        if gradients is not None:
            da = gradients @ da
            db = gradients @ db
        a.grad = da if a.requires_grad else np.zeros_like(a.arr)
        b.grad = db if b.requires_grad else np.zeros_like(b.arr)
        return a.grad, b.grad

    def backward(self, gradients=None):
        if self.history[0] == "add":
            self.grad_add(gradients)
        elif self.history[0] == "matmul":
            self.grad_matmul(gradients)
        for t in self.history[1:]:
            if t is not None:
                t.backward(t.grad)
