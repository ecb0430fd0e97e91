"""Gives a frozen operand zeros of the result's shape and adds them at the leaf."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        return tuple(
            gradients if t.requires_grad else np.zeros(self.shape) for t in self.history[1:]
        )

    def grad_matmul(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        left = right = np.zeros(self.shape)
        if self.history[1].requires_grad:
            left = gradients @ self.history[2].arr.T
        if self.history[2].requires_grad:
            right = self.history[1].arr.T @ gradients
        return left, right

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            self.grad += gradients
            return
        left, right = (
            self.grad_add(gradients) if self.history[0] == "add" else self.grad_matmul(gradients)
        )
        self.history[1].backward(left)
        self.history[2].backward(right)
