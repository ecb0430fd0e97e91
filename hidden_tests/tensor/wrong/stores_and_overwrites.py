"""The rules overwrite the operands' grad, with a special case for a+a."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        m, n = self.history[1], self.history[2]
        if gradients is None:
            gradients = np.ones(m.shape)
        if m is n:
            gradients = 2 * gradients
        m.grad = gradients if m.requires_grad else np.zeros(m.shape)
        n.grad = gradients if n.requires_grad else np.zeros(n.shape)
        return m.grad, n.grad

    def grad_matmul(self, gradients=None):
        m, n = self.history[1], self.history[2]
        if gradients is None:
            gradients = 1
        if m.requires_grad:
            m.grad = (np.ones(m.shape) @ n.arr.T) * gradients
        if n.requires_grad:
            n.grad = (m.arr.T @ np.ones(n.shape)) * gradients
        return m.grad, n.grad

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
