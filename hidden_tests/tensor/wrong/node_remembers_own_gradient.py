"""Every node adds the upstream to its own grad and the rules read that total."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        return self.grad, self.grad

    def grad_matmul(self, gradients=None):
        return self.grad @ self.history[2].arr.T, self.history[1].arr.T @ self.grad

    def backward(self, gradients=None):
        if not self.requires_grad:
            return
        if gradients is None:
            self.grad = np.ones(self.shape)
        else:
            self.grad = self.grad + gradients
        if self.history[0] == "leaf":
            return
        res = self.grad_add() if self.history[0] == "add" else self.grad_matmul()
        self.history[1].backward(res[0])
        self.history[2].backward(res[1])
