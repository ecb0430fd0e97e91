"""backward calls the rules without the upstream when the node is a product."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        base = np.ones(self.shape) if gradients is None else gradients
        times = self.history.count(self.history[1])
        return base * times, base * times

    def grad_matmul(self, gradients=None):
        _, p, q = self.history
        up = gradients if gradients is not None else np.ones(self.arr.shape)
        dp = np.matmul(up, np.transpose(q.arr))
        dq = np.matmul(np.transpose(p.arr), up)
        return (dp, dq)

    def backward(self, gradients=None):
        if self.history[0] == "add":
            a, b = self.grad_add(gradients)
        elif self.history[0] == "matmul":
            a, b = self.grad_matmul()
        else:
            self.grad = gradients * int(self.requires_grad)
            return
        self.history[1].backward(a)
        self.history[2].backward(b)
