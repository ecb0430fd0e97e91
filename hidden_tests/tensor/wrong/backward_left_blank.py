"""The rules are written, but backward is left as pass."""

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
        pass
