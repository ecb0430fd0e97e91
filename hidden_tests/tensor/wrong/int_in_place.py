"""Adds float ones in place to a grad that may hold ints."""

import numpy as np


class Tensor:
    def zero_grad(self):
        self.grad = np.zeros_like(self.arr)

    def grad_add(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        return gradients, gradients

    def grad_matmul(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        return gradients @ self.history[2].arr.T, self.history[1].arr.T @ gradients

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            if self.requires_grad:
                self.grad += gradients
        else:
            pair = (
                self.grad_add(gradients)
                if self.history[0] == "add"
                else self.grad_matmul(gradients)
            )
            self.history[1].backward(pair[0])
            self.history[2].backward(pair[1])
