"""Resets the whole subgraph at each recursive call, and seeds products from an operand."""

import numpy as np


class Tensor:
    def reset(self):
        self.zero_grad()
        if self.history[0] != "leaf":
            self.history[1].reset()
            self.history[2].reset()

    def grad_add(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        return gradients, gradients

    def grad_matmul(self, gradients=None):
        a, b = self.history[1], self.history[2]
        if gradients is None:
            gradients = np.ones(a.shape)
        return gradients @ b.arr.T, a.arr.T @ gradients

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            if self.requires_grad:
                self.grad += gradients
            return
        self.reset()
        ga, gb = (
            self.grad_add(gradients) if self.history[0] == "add" else self.grad_matmul(gradients)
        )
        self.history[1].backward(ga)
        self.history[2].backward(gb)
