"""The rules store into the operands and the leaf adds the same gradient again."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        g = np.ones(self.shape) if gradients is None else gradients
        for x in (self.history[1], self.history[2]):
            if x.requires_grad:
                x.grad = x.grad + g
        return self.history[1].grad, self.history[2].grad

    def grad_matmul(self, gradients=None):
        g = np.ones(self.shape) if gradients is None else gradients
        x, y = self.history[1:]
        if x.requires_grad:
            x.grad = x.grad + g @ y.arr.T
        if y.requires_grad:
            y.grad = y.grad + x.arr.T @ g
        return x.grad, y.grad

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            if self.requires_grad:
                self.grad = self.grad + gradients
            return
        if self.history[0] == "add":
            g1, g2 = self.grad_add(gradients)
        else:
            g1, g2 = self.grad_matmul(gradients)
        self.history[1].backward(g1)
        self.history[2].backward(g2)
