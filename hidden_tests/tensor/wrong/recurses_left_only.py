"""Recurses into the left operand only and stores on the right one."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        return gradients, gradients

    def grad_matmul(self, gradients=None):
        ones = np.ones(self.shape)
        if gradients is None:
            gradients = 1
        return ones.dot(self.history[2].arr.T) * gradients, self.history[1].arr.T.dot(
            ones
        ) * gradients

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            if self.requires_grad:
                self.grad = self.grad + gradients
            return
        g = self.grad_add(gradients) if self.history[0] == "add" else self.grad_matmul(gradients)
        self.history[1].backward(g[0])
        if self.history[2].requires_grad:
            self.history[2].grad = self.history[2].grad + g[1]
