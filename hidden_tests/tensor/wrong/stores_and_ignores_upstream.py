"""The rules write into the operands, and grad_matmul never reads the upstream."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        t1, t2 = self.history[1:]
        t1.zero_grad()
        t2.zero_grad()
        if gradients is None:
            gradients = np.ones_like(self.arr)
        t1.grad = t1.grad + gradients * t1.requires_grad
        t2.grad = t2.grad + gradients * t2.requires_grad
        return t1.grad, t2.grad

    def grad_matmul(self, gradients=None):
        t1, t2 = self.history[1:]
        if t1.requires_grad:
            t1.grad = np.ones_like(t1.arr) @ t2.arr.T
        if t2.requires_grad:
            t2.grad = t1.arr.T @ np.ones_like(t2.arr)
        return t1.grad, t2.grad

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            if self.requires_grad:
                self.grad = gradients
            return
        if self.history[0] == "add":
            x, y = self.grad_add(gradients)
        if self.history[0] == "matmul":
            x, y = self.grad_matmul(gradients)
        self.history[1].backward(x)
        self.history[2].backward(y)
