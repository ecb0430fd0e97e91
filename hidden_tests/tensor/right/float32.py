"""Does all of its arithmetic in float32."""

import numpy as np

DTYPE = np.float32


class Tensor:
    def grad_add(self, gradients=None):
        if gradients is None:
            return np.ones(self.shape, dtype=DTYPE), np.ones(self.shape, dtype=DTYPE)
        return np.array(gradients, dtype=DTYPE), np.array(gradients, dtype=DTYPE)

    def grad_matmul(self, gradients=None):
        A = self.history[1].arr.astype(DTYPE)
        B = self.history[2].arr.astype(DTYPE)
        G = np.ones(self.shape, DTYPE) if gradients is None else gradients.astype(DTYPE)
        return G.dot(B.T), A.T.dot(G)

    def backward(self, gradients=None):
        if self.history[1] is None:
            if self.requires_grad:
                self.grad = (self.grad + gradients).astype(DTYPE)
        else:
            fn = {"add": self.grad_add, "matmul": self.grad_matmul}[self.history[0]]
            dA, dB = fn(gradients)
            self.history[1].backward(dA)
            self.history[2].backward(dB)
