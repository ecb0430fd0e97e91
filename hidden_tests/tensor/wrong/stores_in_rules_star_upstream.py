"""The rules assign to both operands, and the product rule uses * for the upstream."""

import numpy as np


class Tensor:
    def grad_add(self, gradients=None):
        op1 = self.history[1]
        op2 = self.history[2]
        op1.grad = np.zeros_like(op1.arr)
        op2.grad = np.zeros_like(op2.arr)
        if op1.requires_grad:
            op1.grad += np.ones_like(op1.arr)
        if op2.requires_grad:
            op2.grad += np.ones_like(op2.arr)
        if gradients is None:
            return (op1.grad, op2.grad)
        if op1.requires_grad:
            op1.grad = np.multiply(np.ones_like(op1.arr), gradients)
        if op2.requires_grad:
            op2.grad = np.multiply(np.ones_like(op2.arr), gradients)
        return (op1.grad, op2.grad)

    def grad_matmul(self, gradients=None):
        op1 = self.history[1]
        op2 = self.history[2]
        if gradients is None:
            if op1.requires_grad:
                op1.grad += np.matmul(np.ones_like(op1.arr), op2.arr.transpose())
            if op2.requires_grad:
                op2.grad += np.matmul(np.ones_like(op2.arr), op1.arr).transpose()
        else:
            if op1.requires_grad:
                op1.grad += np.multiply(
                    np.matmul(np.ones_like(op1.arr), op2.arr.transpose()), gradients
                )
            if op2.requires_grad:
                op2.grad += np.multiply(
                    np.matmul(np.ones_like(op2.arr), op1.arr).transpose(), gradients
                )
        return (op1.grad, op2.grad)

    def backward(self, gradients=None):
        if self.requires_grad is None:
            return
        if self.history[0] == "add":
            g = self.grad_add(gradients)
            if self.history[1]:
                self.history[1].backward(g[0])
            if self.history[2]:
                self.history[2].backward(g[1])
        elif self.history[0] == "matmul":
            g = self.grad_matmul(gradients)
            if self.history[1]:
                self.history[1].backward(g[0])
            if self.history[2]:
                self.history[2].backward(g[1])
        elif self.requires_grad:
            self.grad = gradients
