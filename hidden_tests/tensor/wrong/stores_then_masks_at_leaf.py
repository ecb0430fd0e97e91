"""The rules write into every operand, and the leaf wipes itself if frozen."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        self.history[1].grad = self.history[1].grad + gradients
        self.history[2].grad = self.history[2].grad + gradients
        return self.history[1].grad, self.history[2].grad

    def grad_matmul(self, gradients=None):
        u, v = self.history[1], self.history[2]
        seed = np.ones(self.shape) if gradients is None else gradients
        du = seed @ v.arr.T
        dv = u.arr.T @ seed
        if gradients is not None:
            du, dv = du * gradients, dv * gradients  # chain rule
        u.grad = u.grad + du
        v.grad = v.grad + dv
        return u.grad, v.grad

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            self.grad = gradients if self.requires_grad else np.zeros(self.shape)
        else:
            g = (
                self.grad_add(gradients)
                if self.history[0] == "add"
                else self.grad_matmul(gradients)
            )
            self.history[1].backward(g[0])
            self.history[2].backward(g[1])
