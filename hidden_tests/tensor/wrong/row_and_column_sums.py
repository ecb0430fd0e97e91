"""Builds the product's gradient from row and column sums, scaled by element."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        a, b = self.history[1], self.history[2]
        up = 1 if gradients is None else gradients
        if a.requires_grad:
            a.grad = a.grad + np.ones(a.shape) * up
        if b.requires_grad:
            b.grad = b.grad + np.ones(b.shape) * up
        return a.grad, b.grad

    def grad_matmul(self, gradients=None):
        a, b = self.history[1], self.history[2]
        ga = np.zeros(a.shape)
        gb = np.zeros(b.shape)
        for i in range(a.shape[0]):
            for j in range(a.shape[1]):
                ga[i][j] = sum(b.arr[j])
        for i in range(b.shape[0]):
            for j in range(b.shape[1]):
                gb[i][j] = sum(a.arr[:, i])
        if gradients is not None:
            ga *= gradients
            gb *= gradients
        if a.requires_grad:
            a.grad = ga
        if b.requires_grad:
            b.grad = gb
        return a.grad, b.grad

    def backward(self, gradients=None):
        if self.history[0] == "add":
            out = self.grad_add(gradients)
        elif self.history[0] == "matmul":
            out = self.grad_matmul(gradients)
        else:
            return
        self.history[1].backward(out[0])
        self.history[2].backward(out[1])
