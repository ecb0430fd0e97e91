"""grad_add always returns ones."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        return np.ones(self.history[1].shape), np.ones(self.history[2].shape)

    def grad_matmul(self, gradients=None):
        _, p, q = self.history
        up = gradients if gradients is not None else np.ones(self.arr.shape)
        dp = np.matmul(up, np.transpose(q.arr))
        dq = np.matmul(np.transpose(p.arr), up)
        return (dp, dq)

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            if self.requires_grad:
                self.grad = self.grad + gradients
            return
        if self.history[0] == "add":
            g1, g2 = self.grad_add(gradients)
        else:
            g1, g2 = self.grad_matmul(gradients)
        self.history[1].backward(g1)
        self.history[2].backward(g2)
