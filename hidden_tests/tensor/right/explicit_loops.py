"""Works element by element with explicit loops."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        rows, cols = self.shape
        out = np.zeros((rows, cols))
        for i in range(rows):
            for j in range(cols):
                out[i][j] = 1 if gradients is None else gradients[i][j]
        return out, np.copy(out)

    def grad_matmul(self, gradients=None):
        A = self.history[1].arr
        B = self.history[2].arr
        dA = np.zeros(A.shape)
        dB = np.zeros(B.shape)
        for i in range(len(A)):
            for j in range(len(B[0])):
                g = 1 if gradients is None else gradients[i][j]
                for k in range(len(B)):
                    dA[i][k] += g * B[k][j]
                    dB[k][j] += g * A[i][k]
        return dA, dB

    def backward(self, gradients=None):
        op, first, second = self.history
        if op != "leaf":
            res = self.grad_add(gradients) if op == "add" else self.grad_matmul(gradients)
            first.backward(res[0])
            second.backward(res[1])
        elif self.requires_grad:
            self.grad = np.add(self.grad, gradients)
