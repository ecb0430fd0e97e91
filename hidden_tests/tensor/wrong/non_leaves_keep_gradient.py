"""Stores the gradient on every node that requires one."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        g = np.ones(self.arr.shape) if gradients is None else gradients
        return (g.copy(), g.copy())

    def grad_matmul(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        return gradients @ self.history[2].arr.T, self.history[1].arr.T @ gradients

    def backward(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        if self.requires_grad:
            self.grad = self.grad + gradients
        if self.history[0] == "add":
            for t, g in zip(self.history[1:], self.grad_add(gradients)):
                t.backward(g)
        if self.history[0] == "matmul":
            for t, g in zip(self.history[1:], self.grad_matmul(gradients)):
                t.backward(g)
