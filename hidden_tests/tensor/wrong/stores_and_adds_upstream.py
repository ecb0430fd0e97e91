"""The rules write into the operands, and grad_matmul adds the upstream to its result."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        ops = self.history[1:]
        for op in ops:
            if op.requires_grad:
                op.grad = op.grad + (np.ones(op.shape) if gradients is None else gradients)
        return tuple(op.grad for op in ops)

    def grad_matmul(self, gradients=None):
        ops = self.history[1:]
        one = np.ones(self.shape)
        local = [one @ ops[1].arr.T, ops[0].arr.T @ one]
        for op, d in zip(ops, local):
            if op.requires_grad:
                op.grad = op.grad + d
                if gradients is not None:
                    op.grad = op.grad + gradients
        return tuple(op.grad for op in ops)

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
