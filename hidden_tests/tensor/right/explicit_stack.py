"""Walks every path with a stack instead of recursion."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        return gradients, gradients

    def grad_matmul(self, gradients=None):
        _, p, q = self.history
        up = gradients if gradients is not None else np.ones(self.arr.shape)
        dp = np.matmul(up, np.transpose(q.arr))
        dq = np.matmul(np.transpose(p.arr), up)
        return (dp, dq)

    def backward(self, gradients=None):
        stack = [(self, np.ones(self.shape) if gradients is None else gradients)]
        while len(stack) > 0:
            node, g = stack.pop()
            kind = node.history[0]
            if kind == "leaf":
                if node.requires_grad:
                    node.grad = node.grad + g
                continue
            pair = node.grad_add(g) if kind == "add" else node.grad_matmul(g)
            stack.append((node.history[1], pair[0]))
            stack.append((node.history[2], pair[1]))
