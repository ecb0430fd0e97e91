"""grad_matmul is left as pass."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        g = np.ones(self.arr.shape) if gradients is None else gradients
        return (g.copy(), g.copy())

    def grad_matmul(self, gradients=None):
        # TODO
        pass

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
