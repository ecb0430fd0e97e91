"""The rules write into the operands, and grad_matmul tests an array with == None."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        left = self.history[1]
        right = self.history[2]
        if left.requires_grad:
            left.grad += np.ones(left.shape) if gradients is None else gradients
        if right.requires_grad:
            right.grad += np.ones(right.shape) if gradients is None else gradients
        return (left.grad, right.grad)

    def grad_matmul(self, gradients=None):
        left = self.history[1]
        right = self.history[2]
        if gradients == None:  # noqa: E711
            gradients = np.ones(right.shape)
        if left.requires_grad:
            left.grad += np.matmul(gradients, right.arr.transpose())
        if right.requires_grad:
            right.grad += np.matmul(left.arr.transpose(), gradients)
        return (left.grad, right.grad)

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
