"""Unrolls two levels of the graph in place of recursion, storing at both."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        if gradients is None:
            gradients = np.ones_like(self.arr)
        a, b = self.history[1], self.history[2]
        if a.requires_grad:
            a.grad = a.grad + gradients
        if b.requires_grad:
            b.grad = b.grad + gradients
        return a.grad, b.grad

    def grad_matmul(self, gradients=None):
        a, b = self.history[1], self.history[2]
        if gradients is None:
            gradients = np.ones_like(a.arr)
        if a.requires_grad:
            a.grad = gradients @ b.arr.T
        if b.requires_grad:
            b.grad = a.arr.T @ gradients
        return a.grad, b.grad

    def step(self, gradients):
        if self.history[0] == "add":
            return self.grad_add(gradients)
        if self.history[0] == "matmul":
            return self.grad_matmul(gradients)
        return None

    def backward(self, gradients=None):
        first, second = self.step(gradients)
        self.history[1].step(first)
        self.history[2].step(second)
