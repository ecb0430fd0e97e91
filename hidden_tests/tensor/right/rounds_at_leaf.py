"""Rounds to two decimals once, where a leaf's total is stored."""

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
        if gradients is None:
            gradients = np.ones(self.shape)
        return gradients @ self.history[2].arr.T, self.history[1].arr.T @ gradients

    def collect(self, gradients, found):
        if self.history[0] == "leaf":
            found.setdefault(id(self), (self, []))[1].append(gradients)
            return
        rule = self.grad_add if self.history[0] == "add" else self.grad_matmul
        out = rule(gradients)
        self.history[1].collect(out[0], found)
        self.history[2].collect(out[1], found)

    def backward(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        found = {}
        self.collect(gradients, found)
        for leaf, pieces in found.values():
            if leaf.requires_grad:
                # the question says correct to 2 decimal places
                leaf.grad = np.round(leaf.grad + sum(pieces), 2)
