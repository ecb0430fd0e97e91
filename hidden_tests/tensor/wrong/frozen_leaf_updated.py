"""Never looks at requires_grad."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        g = np.ones(self.arr.shape) if gradients is None else gradients
        return (g.copy(), g.copy())

    def grad_matmul(self, gradients=None):
        _, p, q = self.history
        up = gradients if gradients is not None else np.ones(self.arr.shape)
        dp = np.matmul(up, np.transpose(q.arr))
        dq = np.matmul(np.transpose(p.arr), up)
        return (dp, dq)

    def backward(self, gradients=None):
        op, a, b = self.history
        if a is None and b is None:
            self.grad = self.grad + gradients
            return
        da, db = self.grad_add(gradients) if op == "add" else self.grad_matmul(gradients)
        a.backward(da)
        b.backward(db)
