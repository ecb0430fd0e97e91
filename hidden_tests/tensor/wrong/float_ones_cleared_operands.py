"""Clears the operands of a sum, adds float ones in place and scales products by element."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        a, b = self.history[1], self.history[2]
        a.grad = np.zeros_like(a.arr)
        b.grad = np.zeros_like(b.arr)
        if gradients is None:
            if a.requires_grad:
                a.grad += np.ones(a.shape)
            if b.requires_grad:
                b.grad += np.ones(b.shape)
        else:
            if a.requires_grad:
                a.grad += gradients
            if b.requires_grad:
                b.grad += gradients
        return a.grad, b.grad

    def grad_matmul(self, gradients=None):
        a, b = self.history[1], self.history[2]
        if gradients is None:
            if a.requires_grad:
                a.grad += np.dot(np.ones(a.shape), b.arr.T)
            if b.requires_grad:
                b.grad += np.dot(a.arr.T, np.ones(b.shape))
        else:
            if a.requires_grad:
                a.grad += np.dot(np.ones(a.shape), b.arr.T) * gradients
            if b.requires_grad:
                b.grad += np.dot(a.arr.T, np.ones(b.shape)) * gradients
        return a.grad, b.grad

    def backward(self, gradients=None):
        if self.history[0] == "add":
            left, right = self.grad_add(gradients)
        elif self.history[0] == "matmul":
            left, right = self.grad_matmul(gradients)
        else:
            return
        self.history[1].backward(left)
        self.history[2].backward(right)
