"""Below a sum, backward restarts from ones; all operands keep totals."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        a, b = self.history[1], self.history[2]
        if gradients is None:
            gradients = np.ones(a.shape)
        if a.requires_grad:
            a.grad = np.add(a.grad, gradients)
        if b.requires_grad:
            b.grad = np.add(b.grad, gradients)
        return a.grad, b.grad

    def grad_matmul(self, gradients=None):
        a, b = self.history[1], self.history[2]
        if gradients is None:
            gradients = np.ones(a.shape)
        if a.requires_grad:
            a.grad = np.matmul(gradients, b.arr.T)
        if b.requires_grad:
            b.grad = np.matmul(a.arr.T, gradients)
        return a.grad, b.grad

    def backward(self, gradients=None):
        if self.history[0] == "add":
            self.grad_add(gradients)
            self.history[1].backward()
            self.history[2].backward()
        if self.history[0] == "matmul":
            x, y = self.grad_matmul(gradients)
            self.history[1].backward(x)
            self.history[2].backward(y)
