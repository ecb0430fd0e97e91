"""Asks `if not gradients` in the product rule and clears the operands of a sum."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        a, b = self.history[1], self.history[2]
        a.zero_grad()
        b.zero_grad()
        if type(gradients) is not np.ndarray:
            gradients = np.ones_like(a.arr)
        if a.requires_grad:
            a.grad += gradients
        if b.requires_grad:
            b.grad += gradients
        return a.grad, b.grad

    def grad_matmul(self, gradients=None):
        a, b = self.history[1], self.history[2]
        if not gradients:
            ga = np.ones_like(self.arr) @ b.arr.T
            gb = a.arr.T @ np.ones_like(self.arr)
        else:
            ga = gradients * b.arr.T
            gb = a.arr.T * gradients
        if a.requires_grad:
            a.grad = ga
        if b.requires_grad:
            b.grad = gb
        return ga, gb

    def backward(self, gradients=None):
        if self.history[0] == "leaf":
            return
        ga, gb = (
            self.grad_add(gradients) if self.history[0] == "add" else self.grad_matmul(gradients)
        )
        self.history[1].backward(ga)
        self.history[2].backward(gb)
