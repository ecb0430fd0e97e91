"""The right gradient of a product leaves the upstream untransposed."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        return gradients, gradients

    def grad_matmul(self, gradients=None):
        A = self.history[1].arr
        B = self.history[2].arr
        G = np.ones(A.shape) if gradients is None else gradients
        return np.matmul(G, B.T), np.transpose(np.matmul(G, A))

    def backward(self, gradients=None):
        if self.history[0] == "leaf" and self.requires_grad:
            self.grad += gradients
        elif self.history[0] != "leaf":
            L, R = (
                self.grad_add(gradients)
                if self.history[0] == "add"
                else self.grad_matmul(gradients)
            )
            self.history[1].backward(L)
            self.history[2].backward(R)
