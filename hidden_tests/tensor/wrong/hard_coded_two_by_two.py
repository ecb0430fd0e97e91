"""Every default is a 2x2 matrix of ones."""

import numpy as np

ONES = np.array([[1.0, 1.0], [1.0, 1.0]])


class Tensor:
    def grad_add(self, gradients=None):
        if gradients is None:
            return ONES, ONES
        return gradients, gradients

    def grad_matmul(self, gradients=None):
        l_grad = ONES @ self.history[2].arr.T
        r_grad = self.history[1].arr.T @ ONES
        if gradients is not None:
            return l_grad * gradients, r_grad * gradients
        return l_grad, r_grad

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            if self.requires_grad is True:
                self.grad += gradients
            return
        both = self.grad_add(gradients) if self.history[0] == "add" else self.grad_matmul(gradients)
        self.history[1].backward(both[0])
        self.history[2].backward(both[1])
