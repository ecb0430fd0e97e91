"""The rules honour requires_grad by returning zeros."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        op1 = self.history[1]
        op2 = self.history[2]
        grad1 = np.zeros(op1.shape)
        grad2 = np.zeros(op2.shape)
        if gradients is None:
            gradients = np.ones_like(self.arr)
        if op1.requires_grad:
            grad1 += gradients
        if op2.requires_grad:
            grad2 += gradients
        return (grad1, grad2)

    def grad_matmul(self, gradients=None):
        op1 = self.history[1]
        op2 = self.history[2]
        grad1 = np.zeros(op1.shape)
        grad2 = np.zeros(op2.shape)
        if gradients is None:
            gradients = np.ones_like(self.arr)
        if op1.requires_grad:
            grad1 += np.matmul(gradients, op2.arr.transpose())
        if op2.requires_grad:
            grad2 += np.matmul(op1.arr.transpose(), gradients)
        return (grad1, grad2)

    def backward(self, gradients=None):
        if self.history[0] == "add":
            grads = self.grad_add(gradients)
        elif self.history[0] == "matmul":
            grads = self.grad_matmul(gradients)
        else:
            # frozen leaves only ever get zeros, so no check here
            self.grad = self.grad + gradients
            return
        for i in range(2):
            self.history[i + 1].backward(grads[i])
