"""A visited set drops every later path through a non-leaf."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        return gradients, gradients

    def grad_matmul(self, gradients=None):
        x, y = self.history[1].arr, self.history[2].arr
        dz = np.ones(y.shape) if gradients is None else gradients
        return dz @ y.T, x.T @ dz

    def backward(self, gradients=None):
        visited = set()

        def dfs(node, g):
            if node.history[0] == "leaf":
                if node.requires_grad:
                    node.grad += g
            elif node not in visited:
                visited.add(node)
                out = node.grad_add(g) if node.history[0] == "add" else node.grad_matmul(g)
                dfs(node.history[1], out[0])
                dfs(node.history[2], out[1])

        dfs(self, gradients)
