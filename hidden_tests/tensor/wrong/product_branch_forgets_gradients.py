"""Both branches of the product rule use ones, and the rules assign to their operands."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        a, b = self.history[1], self.history[2]
        if gradients is None:
            gradients = np.ones_like(self.arr)
        if a.requires_grad:
            a.grad = gradients
        if b.requires_grad:
            b.grad = gradients
        if a is b:
            a.grad = a.grad * 2
        return (a.grad, b.grad)

    def grad_matmul(self, gradients=None):
        a, b = self.history[1], self.history[2]
        if a.requires_grad:
            a.grad = np.matmul(np.ones_like(a.arr), np.transpose(b.arr))
        if b.requires_grad:
            b.grad = np.matmul(np.transpose(a.arr), np.ones_like(b.arr))
        return (a.grad, b.grad)

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            return
        g = self.grad_add(gradients) if self.history[0] == "add" else self.grad_matmul(gradients)
        self.history[1].backward(g[0])
        self.history[2].backward(g[1])
