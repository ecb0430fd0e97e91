"""Model-written from the handout and skeleton alone."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        return gradients.copy(), gradients.copy()

    def grad_matmul(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        _, left, right = self.history
        return gradients @ right.arr.T, left.arr.T @ gradients

    def backward(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        op, left, right = self.history
        if op == "leaf":
            if self.requires_grad:
                self.grad = self.grad + gradients
            return
        # A result's own flag may be stale, so always go down to the leaves.
        rule = self.grad_add if op == "add" else self.grad_matmul
        left_grad, right_grad = rule(gradients)
        left.backward(left_grad)
        right.backward(right_grad)
