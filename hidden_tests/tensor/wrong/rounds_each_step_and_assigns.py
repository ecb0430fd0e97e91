"""Rounds every product to one decimal, stores it, and clears the operands of a sum."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        a, b = self.history[1], self.history[2]
        a.grad, b.grad = np.zeros(a.shape), np.zeros(b.shape)
        if gradients is None:
            gradients = np.ones(self.shape)
        a.grad += gradients * a.requires_grad
        b.grad += gradients * b.requires_grad
        return a.grad, b.grad

    def grad_matmul(self, gradients=None):
        a, b = self.history[1], self.history[2]
        if gradients is None:
            gradients = np.ones(self.shape)
        a.grad = np.round(gradients @ b.arr.T, 1) * a.requires_grad
        b.grad = np.round(a.arr.T @ gradients, 1) * b.requires_grad
        return a.grad, b.grad

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            return
        ga, gb = (
            self.grad_add(gradients) if self.history[0] == "add" else self.grad_matmul(gradients)
        )
        self.history[1].backward(ga)
        self.history[2].backward(gb)
