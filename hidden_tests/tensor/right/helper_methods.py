"""Splits the work over small helper methods and properties."""

import numpy as np


class Tensor:
    @property
    def is_leaf(self):
        return self.history[0] == "leaf"

    @property
    def operands(self):
        return self.history[1], self.history[2]

    @staticmethod
    def _flip(tensor):
        return np.swapaxes(tensor.arr, -1, -2)

    def _upstream(self, gradients):
        return np.ones(self.shape) if gradients is None else np.asarray(gradients)

    def _accumulate(self, amount):
        if self.requires_grad:
            self.grad = self.grad + amount

    def _rule(self):
        return self.grad_add if self.history[0] == "add" else self.grad_matmul

    def grad_add(self, gradients=None):
        return (self._upstream(gradients),) * 2

    def grad_matmul(self, gradients=None):
        lhs, rhs = self.operands
        upstream = self._upstream(gradients)
        return upstream @ self._flip(rhs), self._flip(lhs) @ upstream

    def backward(self, gradients=None):
        if self.is_leaf:
            self._accumulate(self._upstream(gradients))
        else:
            for operand, share in zip(self.operands, self._rule()(gradients)):
                operand.backward(share)
