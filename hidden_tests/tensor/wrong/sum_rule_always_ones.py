"""The sum rule ignores what arrives, and backward stores on every operand."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        return np.ones(self.shape), np.ones(self.shape)

    def grad_matmul(self, gradients=None):
        a, b = self.history[1].arr, self.history[2].arr
        if gradients is None:
            gradients = np.ones(a.shape)
        return gradients.dot(b.T), a.T.dot(gradients)

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            return
        grads = (
            self.grad_add(gradients) if self.history[0] == "add" else self.grad_matmul(gradients)
        )
        for i in range(2):
            child = self.history[i + 1]
            if child.requires_grad:
                child.grad = child.grad + grads[i]
                child.backward(child.grad)
