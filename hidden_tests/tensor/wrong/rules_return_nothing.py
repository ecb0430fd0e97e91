"""The rules store and return nothing; backward passes on the stored totals."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        for i in (1, 2):
            if self.history[i].requires_grad:
                self.history[i].grad = self.history[i].grad + (
                    1 if gradients is None else gradients
                )

    def grad_matmul(self, gradients=None):
        a, b = self.history[1], self.history[2]
        if gradients is None:
            gradients = np.ones_like(a.arr)
        if a.requires_grad:
            a.grad = a.grad + gradients.dot(b.arr.T)
        if b.requires_grad:
            b.grad = b.grad + a.arr.T.dot(gradients)

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            return
        if self.history[0] == "add":
            self.grad_add(gradients)
        else:
            self.grad_matmul(gradients)
        self.history[1].backward(self.history[1].grad)
        self.history[2].backward(self.history[2].grad)
