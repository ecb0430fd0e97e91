"""Turns None into ones in backward only."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        return [gradients, gradients]

    def grad_matmul(self, gradients=None):
        return [np.dot(gradients, self.history[2].arr.T), np.dot(self.history[1].arr.T, gradients)]

    def backward(self, gradients=None):
        if not isinstance(gradients, np.ndarray):
            gradients = np.full(self.shape, 1.0)
        todo = []
        if self.history[0] == "add":
            todo = self.grad_add(gradients)
        if self.history[0] == "matmul":
            todo = self.grad_matmul(gradients)
        if self.history[0] == "leaf" and self.requires_grad:
            self.grad = gradients + self.grad
        for pos, value in enumerate(todo, start=1):
            self.history[pos].backward(value)
