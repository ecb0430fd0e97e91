"""Prints pages of coloured arrays at every visit of a node."""

from pprint import pprint

import numpy as np


class bcolors:
    BLUE = "\033[94m"
    GREEN = "\033[92m"
    RED = "\033[91m"
    END = "\033[0m"


def show(colour, title, *arrays):
    print(colour + "=" * 20, title, "=" * 20)
    for arr in arrays:
        print(arr)
    print(bcolors.END)


class Tensor:
    def grad_add(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        show(bcolors.BLUE, "IN GRAD ADD", self.history[1].arr, self.history[2].arr, gradients)
        return gradients, gradients

    def grad_matmul(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        a, b = self.history[1].arr, self.history[2].arr
        result = (gradients @ b.T, a.T @ gradients)
        show(bcolors.GREEN, "IN GRAD MATMUL", a, b, gradients, *result)
        return result

    def backward(self, gradients=None):
        show(bcolors.RED, "BACKWARD " + self.history[0], self.arr, gradients)
        pprint(self.history)
        if self.history[0] == "leaf":
            if self.requires_grad:
                print("before", self.grad)
                self.grad = self.grad + gradients
                print("after", self.grad)
        else:
            t = (
                self.grad_add(gradients)
                if self.history[0] == "add"
                else self.grad_matmul(gradients)
            )
            print("going left")
            self.history[1].backward(t[0])
            print("going right")
            self.history[2].backward(t[1])
