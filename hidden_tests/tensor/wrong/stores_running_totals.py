"""Both rules add in place into the operands' grad and pass the totals on."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        for t in self.history[1:]:
            if t.requires_grad:
                t.grad += gradients
        return self.history[1].grad, self.history[2].grad

    def grad_matmul(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        if self.history[1].requires_grad:
            self.history[1].grad += gradients @ self.history[2].arr.T
        if self.history[2].requires_grad:
            self.history[2].grad += self.history[1].arr.T @ gradients
        return self.history[1].grad, self.history[2].grad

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
