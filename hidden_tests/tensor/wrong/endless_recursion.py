"""backward calls itself on the same node without end, printing as it goes."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        return gradients, gradients

    def grad_matmul(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        return gradients @ self.history[2].arr.T, self.history[1].arr.T @ gradients

    def backward(self, gradients=None):
        print("in backward", self.history[0], gradients)
        if self.history[0] == "leaf":
            if self.requires_grad:
                self.grad = self.grad + gradients
            return
        if self.history[0] == "add":
            self.backward(self.grad_add(gradients)[0])
        else:
            self.grad_matmul(gradients)
            self.backward(gradients)
