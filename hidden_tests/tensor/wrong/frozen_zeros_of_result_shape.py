"""The frozen side of a product gets zeros of the result's shape."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        g = np.ones(self.arr.shape) if gradients is None else gradients
        return (g.copy(), g.copy())

    def grad_matmul(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        lhs, rhs = self.history[1], self.history[2]
        dl = dr = np.zeros(self.shape)
        if lhs.requires_grad:
            dl = gradients @ rhs.arr.T
        if rhs.requires_grad:
            dr = lhs.arr.T @ gradients
        return dl, dr

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            self.grad = self.grad + gradients * self.requires_grad
            return
        pair = (
            self.grad_matmul(gradients) if self.history[0] == "matmul" else self.grad_add(gradients)
        )
        self.history[1].backward(pair[0])
        self.history[2].backward(pair[1])
