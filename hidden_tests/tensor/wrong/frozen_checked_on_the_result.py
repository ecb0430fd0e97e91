"""Looks at the result's flag in place of each operand's, and assigns in the rules."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        if gradients is None:
            gradients = np.ones_like(self.arr)
        if self.requires_grad:
            self.history[1].grad = gradients
            self.history[2].grad = gradients
        return self.history[1].grad, self.history[2].grad

    def grad_matmul(self, gradients=None):
        if gradients is None:
            gradients = np.ones_like(self.arr)
        if self.requires_grad:
            self.history[1].grad = gradients @ self.history[2].arr.T
            self.history[2].grad = self.history[1].arr.T @ gradients
        return self.history[1].grad, self.history[2].grad

    def backward(self, gradients=None):
        if self.history[0] != "leaf":
            x, y = (
                self.grad_add(gradients)
                if self.history[0] == "add"
                else self.grad_matmul(gradients)
            )
            self.history[1].backward(x)
            self.history[2].backward(y)
