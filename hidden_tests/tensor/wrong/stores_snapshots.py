"""Both rules rebind the operands' grad, and the leaf is then set to an older total."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        x, y = self.history[1], self.history[2]
        g = 1 if gradients is None else gradients
        if x.requires_grad:
            x.grad = x.grad + g
        if y.requires_grad:
            y.grad = y.grad + g
        return x.grad, y.grad

    def grad_matmul(self, gradients=None):
        x, y = self.history[1], self.history[2]
        g = np.ones(x.shape) if gradients is None else gradients
        if x.requires_grad:
            x.grad = x.grad + np.dot(g, y.arr.T)
        if y.requires_grad:
            y.grad = y.grad + np.dot(x.arr.T, g)
        return x.grad, y.grad

    def backward(self, gradients=None):
        if self.history[0] == "add":
            ans = self.grad_add(gradients)
            self.history[1].backward(ans[0])
            self.history[2].backward(ans[1])
        elif self.history[0] == "matmul":
            ans = self.grad_matmul(gradients)
            self.history[1].backward(ans[0])
            self.history[2].backward(ans[1])
        elif self.requires_grad:
            self.grad = gradients
