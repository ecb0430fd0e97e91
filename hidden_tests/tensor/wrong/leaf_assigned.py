"""A leaf's gradient is assigned, not added to."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        return gradients, gradients

    def grad_matmul(self, gradients=None):
        _, p, q = self.history
        up = gradients if gradients is not None else np.ones(self.arr.shape)
        dp = np.matmul(up, np.transpose(q.arr))
        dq = np.matmul(np.transpose(p.arr), up)
        return (dp, dq)

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            if self.requires_grad:
                self.grad = gradients
            return
        if self.history[0] == "add":
            x, y = self.grad_add(gradients)
        if self.history[0] == "matmul":
            x, y = self.grad_matmul(gradients)
        self.history[1].backward(x)
        self.history[2].backward(y)
