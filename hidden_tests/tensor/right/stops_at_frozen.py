"""Stops early at a subgraph that needs no gradient."""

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
        _, p, q = self.history
        up = gradients if gradients is not None else np.ones(self.arr.shape)
        dp = np.matmul(up, np.transpose(q.arr))
        dq = np.matmul(np.transpose(p.arr), up)
        return (dp, dq)

    def backward(self, gradients=None):
        if not self.requires_grad:
            return  # nothing below this needs a gradient
        operation = self.history[0]
        if operation == "leaf":
            self.grad = self.grad.astype(float)
            self.grad += 1 if gradients is None else gradients
            return
        if operation == "add":
            left_grad, right_grad = self.grad_add(gradients)
        elif operation == "matmul":
            left_grad, right_grad = self.grad_matmul(gradients)
        else:
            raise ValueError("unknown operation " + operation)
        if self.history[2].requires_grad:
            self.history[2].backward(right_grad)
        if self.history[1].requires_grad:
            self.history[1].backward(left_grad)
