"""Right formulas, but each rule adds to its operands and hands on the running total."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        p, q = self.history[1], self.history[2]
        if gradients is None:
            gradients = np.ones(self.shape)
        if p.requires_grad:
            p.grad += gradients
        if q.requires_grad:
            q.grad += gradients
        return p.grad, q.grad

    def grad_matmul(self, gradients=None):
        p, q = self.history[1], self.history[2]
        if gradients is None:
            gradients = np.ones(self.shape)
        if p.requires_grad:
            p.grad += gradients.dot(q.arr.T)
        if q.requires_grad:
            q.grad += p.arr.T.dot(gradients)
        return p.grad, q.grad

    def backward(self, gradients=None):
        op, p, q = self.history
        if op == "leaf":
            return
        if op == "add":
            self.grad_add(gradients)
        else:
            self.grad_matmul(gradients)
        p.backward(p.grad)
        q.backward(q.grad)
