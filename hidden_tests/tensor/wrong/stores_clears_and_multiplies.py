"""The rules write into the operands; grad_add clears them and grad_matmul multiplies."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        a = self.history[1]
        b = self.history[2]
        a.grad = np.zeros_like(a.arr)
        b.grad = np.zeros_like(b.arr)
        if a.requires_grad:
            a.grad += np.ones_like(a.arr)
        if b.requires_grad:
            b.grad += np.ones_like(b.arr)
        if gradients is None:
            return (a.grad, b.grad)
        if a.requires_grad:
            a.grad = np.multiply(np.ones_like(a.arr), gradients)
        if b.requires_grad:
            b.grad = np.multiply(np.ones_like(b.arr), gradients)
        return (a.grad, b.grad)

    def grad_matmul(self, gradients=None):
        a = self.history[1]
        b = self.history[2]
        if gradients is None:
            if a.requires_grad:
                a.grad += np.matmul(np.ones_like(a.arr), b.arr.T)
            if b.requires_grad:
                b.grad += np.matmul(np.ones_like(b.arr), a.arr).T
        else:
            if a.requires_grad:
                a.grad += np.multiply(np.matmul(np.ones_like(a.arr), b.arr.T), gradients)
            if b.requires_grad:
                b.grad += np.multiply(np.matmul(np.ones_like(b.arr), a.arr).T, gradients)
        return (a.grad, b.grad)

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
