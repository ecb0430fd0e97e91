"""The rules recurse and tidy inner nodes, but multiply a product's upstream by element."""

import numpy as np


class Tensor:
    def push(self, g):
        if self.requires_grad:
            self.grad = self.grad + g
            if self.history[0] != "leaf":
                self.backward(self.grad)
                self.zero_grad()

    def grad_add(self, gradients=None):
        if gradients is None:
            gradients = np.ones_like(self.arr)
        self.history[1].push(gradients)
        self.history[2].push(gradients)
        return gradients, gradients

    def grad_matmul(self, gradients=None):
        a, b = self.history[1], self.history[2]
        if gradients is None:
            ga = np.tile(b.arr.sum(axis=1), (a.shape[0], 1))
            gb = np.tile(a.arr.sum(axis=0), (b.shape[1], 1)).T
        else:
            ga = np.multiply(gradients, b.arr.T)
            gb = np.multiply(a.arr.T, gradients)
        a.push(ga)
        b.push(gb)
        return ga, gb

    def backward(self, gradients=None):
        if self.history[0] == "add":
            self.grad_add(gradients)
        if self.history[0] == "matmul":
            self.grad_matmul(gradients)
