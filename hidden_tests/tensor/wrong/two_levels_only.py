"""Handles the root and its operands by hand instead of recursing."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        # d(a+b)/da = 1 and d(a+b)/db = 1
        da = np.ones(self.history[1].shape)
        db = np.ones(self.history[2].shape)
        if gradients is not None:
            da = da * gradients
            db = db * gradients
        return da, db

    def grad_matmul(self, gradients=None):
        a, b = self.history[1], self.history[2]
        if gradients is None:
            gradients = np.ones(a.shape)
        return gradients @ b.arr.T, a.arr.T @ gradients

    def step(self, g):
        pair = self.grad_add(g) if self.history[0] == "add" else self.grad_matmul(g)
        return zip(self.history[1:], pair)

    def backward(self, gradients=None):
        for child, g in self.step(gradients):
            if child.history[0] == "leaf":
                if child.requires_grad:
                    child.grad += g
            else:
                for grandchild, h in child.step(g):
                    if grandchild.history[0] == "leaf" and grandchild.requires_grad:
                        grandchild.grad += h
