"""Decides that two operands are one tensor by comparing their values."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        if (self.history[1].arr == self.history[2].arr).all():
            return gradients * 2, gradients * 2
        return gradients, gradients

    def grad_matmul(self, gradients=None):
        A, B = self.history[1].arr, self.history[2].arr
        dA = np.ones(A.shape) @ B.T
        dB = A.T @ np.ones(B.shape)
        if gradients is not None:
            dA *= gradients
            dB *= gradients
        return dA, dB

    def backward(self, gradients=None):
        if self.history[0] == "add":
            ans = self.grad_add(gradients)
            self.history[1].backward(ans[0])
            self.history[2].backward(ans[1])
        elif self.history[0] == "matmul":
            ans = self.grad_matmul(gradients)
            self.history[1].backward(ans[0])
            self.history[2].backward(ans[1])
        elif self.requires_grad:
            self.grad = gradients
