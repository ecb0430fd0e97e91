"""Stores the right values, then sends the left operand's total down both sides."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        a, b = self.history[1], self.history[2]
        if gradients is None:
            gradients = np.ones_like(self.arr)
        if a.requires_grad:
            a.grad += gradients
        if b.requires_grad:
            b.grad += gradients
        return a.grad, b.grad

    def grad_matmul(self, gradients=None):
        a, b = self.history[1], self.history[2]
        if gradients is None:
            gradients = np.ones_like(b.arr)
        if a.requires_grad:
            a.grad += gradients @ b.arr.T
        if b.requires_grad:
            b.grad += a.arr.T @ gradients
        return a.grad, b.grad

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            return
        g = self.grad_add(gradients) if self.history[0] == "add" else self.grad_matmul(gradients)
        self.history[1].backward(g[0])
        self.history[2].backward(g[0])
