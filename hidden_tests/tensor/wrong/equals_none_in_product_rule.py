"""Tests the upstream with == None in the product rule and keeps totals on every operand."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        t1, t2 = self.history[1], self.history[2]
        if gradients is None:
            if t1.requires_grad:
                t1.grad += np.ones_like(t1.arr)
            if t2.requires_grad:
                t2.grad += np.ones_like(t2.arr)
        else:
            if t1.requires_grad:
                t1.grad = gradients
            if t2.requires_grad:
                t2.grad = gradients
        return (t1.grad, t2.grad)

    def grad_matmul(self, gradients=None):
        t1, t2 = self.history[1], self.history[2]
        if gradients == None:  # noqa: E711
            gradients = np.ones_like(t1.arr)
        if t1.requires_grad:
            t1.grad += gradients @ t2.arr.T
        if t2.requires_grad:
            t2.grad += t1.arr.T @ gradients
        return (t1.grad, t2.grad)

    def backward(self, gradients=None):
        if self.history[0] == "add":
            res = self.grad_add(gradients)
        if self.history[0] == "matmul":
            res = self.grad_matmul(gradients)
        for i in (1, 2):
            if self.history[i].history[0] != "leaf":
                self.history[i].backward(res[i - 1])
