"""The default ones take the left operand's shape."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        # d(a+b)/da = 1 and d(a+b)/db = 1
        da = np.ones(self.history[1].shape)
        db = np.ones(self.history[2].shape)
        if gradients is not None:
            da = da * gradients
            db = db * gradients
        return da, db

    def grad_matmul(self, gradients=None):
        first, second = self.history[1].arr, self.history[2].arr
        if gradients is None:
            gradients = np.ones((len(first), len(first[0])))
        return np.dot(gradients, second.T), np.dot(first.T, gradients)

    def backward(self, gradients=None):
        op, first, second = self.history
        if op != "leaf":
            res = self.grad_add(gradients) if op == "add" else self.grad_matmul(gradients)
            first.backward(res[0])
            second.backward(res[1])
        elif self.requires_grad:
            self.grad = np.add(self.grad, gradients)
