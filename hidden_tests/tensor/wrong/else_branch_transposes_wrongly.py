"""The branch for an arriving upstream puts it on the wrong side; the rules store."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        a, b = self.history[1], self.history[2]
        if gradients is None:
            if a.requires_grad:
                a.grad += 1
            if b.requires_grad:
                b.grad += 1
        else:
            if a.requires_grad:
                a.grad += gradients
            if b.requires_grad:
                b.grad += gradients
        return a.grad, b.grad

    def grad_matmul(self, gradients=None):
        a, b = self.history[1], self.history[2]
        if gradients is None:
            if a.requires_grad:
                a.grad = np.ones(self.shape) @ b.arr.T
            if b.requires_grad:
                b.grad = a.arr.T @ np.ones(self.shape)
        else:
            if a.requires_grad:
                a.grad = gradients @ b.arr.T
            if b.requires_grad:
                b.grad = gradients @ a.arr.T
        return a.grad, b.grad

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            return
        if self.history[0] == "add":
            ga, gb = self.grad_add(gradients)
        else:
            ga, gb = self.grad_matmul(gradients)
        self.history[1].backward(ga)
        self.history[2].backward(gb)
