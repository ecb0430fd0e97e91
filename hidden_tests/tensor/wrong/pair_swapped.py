"""grad_matmul returns its pair the wrong way round."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        one = np.ones_like(self.arr)
        return one, one

    def grad_matmul(self, gradients=None):
        g = np.ones(self.shape) if gradients is None else gradients
        wrt_b = self.history[1].arr.T @ g
        wrt_a = g @ self.history[2].arr.T
        return wrt_b, wrt_a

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
