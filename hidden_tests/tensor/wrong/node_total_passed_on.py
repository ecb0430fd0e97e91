"""Every node adds up what arrives and passes its total on."""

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
        if not self.requires_grad:
            return
        self.grad = self.grad + (1.0 if gradients is None else gradients)
        if self.history[0] != "leaf":
            rule = self.grad_add if self.history[0] == "add" else self.grad_matmul
            for child, g in zip(self.history[1:], rule(self.grad)):
                child.backward(g)
