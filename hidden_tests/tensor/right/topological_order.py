"""Visits each node once, in topological order, with a dict of pending gradients."""

from collections import defaultdict

import numpy as np


def toposort(t, seen, order):
    if t is not None and id(t) not in seen:
        seen.add(id(t))
        toposort(t.history[1], seen, order)
        toposort(t.history[2], seen, order)
        order.append(t)
    return order


class Tensor:
    def grad_add(self, gradients=None):
        g = np.ones(self.arr.shape) if gradients is None else gradients
        return (g.copy(), g.copy())

    def grad_matmul(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        return gradients @ self.history[2].arr.T, self.history[1].arr.T @ gradients

    def backward(self, gradients=None):
        pending = defaultdict(float)
        pending[id(self)] = np.ones(self.shape) if gradients is None else gradients
        for t in reversed(toposort(self, set(), [])):
            g = pending.pop(id(t))
            if t.history[0] != "leaf":
                shares = getattr(t, "grad_" + t.history[0])(g)
                for parent, share in zip(t.history[1:], shares):
                    pending[id(parent)] = pending[id(parent)] + share
            elif t.requires_grad:
                t.grad = t.grad + g
