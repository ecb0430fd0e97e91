"""Treats a@a as a scalar square, and assigns at the leaf."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        k = 2 if id(self.history[1]) == id(self.history[2]) else 1
        g = np.ones(self.shape) if gradients is None else gradients
        return k * g, k * g

    def grad_matmul(self, gradients=None):
        if gradients == None:  # noqa: E711
            gradients = np.ones(self.shape)
        one, two = self.history[1], self.history[2]
        if id(one) == id(two):
            # derivative of x^2 is 2x
            return 2 * one.arr * gradients, 2 * two.arr * gradients
        return gradients @ two.arr.T, one.arr.T @ gradients

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            if self.requires_grad:
                self.grad = gradients
            return
        if self.history[0] == "add":
            x, y = self.grad_add(gradients)
        if self.history[0] == "matmul":
            x, y = self.grad_matmul(gradients)
        self.history[1].backward(x)
        self.history[2].backward(y)
