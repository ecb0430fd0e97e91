"""Sums work by storing into the operands; the product rule is still empty."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        for t in self.history[1:]:
            if t.requires_grad:
                if gradients is None:
                    t.grad += np.ones_like(t.arr)
                else:
                    t.grad += gradients
        return self.history[1].grad, self.history[2].grad

    def grad_matmul(self, gradients=None):
        pass

    def backward(self, gradients=None):
        if self.history[0] == "add":
            g1, g2 = self.grad_add(gradients)
            self.history[1].backward(g1)
            self.history[2].backward(g2)
        elif self.history[0] == "matmul":
            self.grad_matmul(gradients)
