"""Calls a rule once for each operand."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        if gradients is None:
            return (np.ones(self.history[1].shape), np.ones(self.history[2].shape))
        return (gradients, gradients)

    def grad_matmul(self, gradients=None):
        if gradients is None:
            return self.grad_matmul(np.ones((self.history[1].shape[0], self.history[2].shape[1])))
        return (gradients @ self.history[2].arr.T, (gradients.T @ self.history[1].arr).T)

    def backward(self, gradients=None):
        if self.history[0] == "add":
            self.history[1].backward(self.grad_add(gradients)[0])
            self.history[2].backward(self.grad_add(gradients)[1])
        elif self.history[0] == "matmul":
            self.history[1].backward(self.grad_matmul(gradients)[0])
            self.history[2].backward(self.grad_matmul(gradients)[1])
        elif self.requires_grad == True:  # noqa: E712
            self.grad = self.grad + gradients
