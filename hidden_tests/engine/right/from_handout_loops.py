"""Model-written from the handout and skeleton alone, with plain loops and other numerics."""

import math
from collections import deque

import numpy as np


class Tensor:
    def backward(self, gradients=None):
        # Count the uses of each tensor. It takes its turn once all have reported.
        uses = {id(self): 0}
        found = [self]
        for tensor in found:
            for operand in tensor.operands:
                if id(operand) not in uses:
                    uses[id(operand)] = 0
                    found.append(operand)
                uses[id(operand)] += 1
        totals = {}
        for tensor in found:
            totals[id(tensor)] = np.zeros(tensor.shape)
        totals[id(self)] += 1.0 if gradients is None else gradients
        ready = deque([self])
        while ready:
            tensor = ready.popleft()
            if tensor.history[0] == "leaf" and tensor.requires_grad:
                tensor.grad += totals[id(tensor)]
            for operand, share in tensor.step_back(totals[id(tensor)]):
                totals[id(operand)] += share
                uses[id(operand)] -= 1
                if uses[id(operand)] == 0:
                    ready.append(operand)


def source_index(index, shape):
    """Where the element at `index` of a broadcast array came from."""
    result = []
    for k in range(len(shape)):
        result.append(0 if shape[k] == 1 else index[len(index) - len(shape) + k])
    return tuple(result)


def binary(node, upstream, slopes):
    left, right = node.history[1], node.history[2]
    d_left, d_right = np.zeros(left.shape), np.zeros(right.shape)
    for index in np.ndindex(*node.shape):
        i, j = source_index(index, left.shape), source_index(index, right.shape)
        p, q = slopes(float(left.arr[i]), float(right.arr[j]))
        d_left[i] += p * upstream[index]
        d_right[j] += q * upstream[index]
    return d_left, d_right


def unary(node, upstream, slope):
    x = node.history[1]
    result = np.zeros(x.shape)
    for index in np.ndindex(*x.shape):
        result[index] = slope(float(x.arr[index])) * upstream[index]
    return result


def reduction(node, upstream, average):
    x = node.history[1]
    axis = node.settings["axis"]
    if axis is None:
        axis = range(len(x.shape))
    elif not isinstance(axis, tuple):
        axis = [axis]
    axes = [k % len(x.shape) for k in axis]
    count = 1
    if average:
        for k in axes:
            count *= x.shape[k]
    result = np.zeros(x.shape)
    for index in np.ndindex(*x.shape):
        target = []
        for k in range(len(index)):
            if k not in axes:
                target.append(index[k])
            elif node.settings["keepdims"]:
                target.append(0)
        result[index] = upstream[tuple(target)] / count
    return result


def bell(x):
    """The slope of the sigmoid, which is symmetric."""
    e = math.exp(-abs(x))
    return e / ((1 + e) * (1 + e))


def unbroadcast(gradient, shape):
    result = np.zeros(shape)
    for index in np.ndindex(*gradient.shape):
        result[source_index(index, shape)] += gradient[index]
    return result


def grad_add(node, upstream):
    return binary(node, upstream, lambda a, b: (1, 1))


def grad_sub(node, upstream):
    return binary(node, upstream, lambda a, b: (1, -1))


def grad_mul(node, upstream):
    return binary(node, upstream, lambda a, b: (b, a))


def grad_div(node, upstream):
    return binary(node, upstream, lambda a, b: (1 / b, -(a / b) / b))


def grad_neg(node, upstream):
    return unary(node, upstream, lambda x: -1)


def grad_shift(node, upstream):
    return unary(node, upstream, lambda x: 1)


def grad_scale(node, upstream):
    return unary(node, upstream, lambda x: node.settings["factor"])


def grad_pow(node, upstream):
    n = node.settings["exponent"]
    return unary(node, upstream, lambda x: 0 if n == 0 else n * math.pow(x, n - 1))


def grad_matmul(node, upstream):
    left, right = node.history[1], node.history[2]
    d_left, d_right = np.zeros(left.shape), np.zeros(right.shape)
    for row in np.ndindex(*left.shape[:-1]):
        for column in np.ndindex(*right.shape[1:]):
            g = upstream[row + column]
            for k in range(right.shape[0]):
                d_left[(*row, k)] += g * right.arr[(k, *column)]
                d_right[(k, *column)] += g * left.arr[(*row, k)]
    return d_left, d_right


def grad_transpose(node, upstream):
    result = np.zeros(node.history[1].shape)
    for index in np.ndindex(*result.shape):
        result[index] = upstream[tuple(index[k] for k in node.settings["axes"])]
    return result


def grad_reshape(node, upstream):
    result = np.zeros(node.history[1].shape)
    for k in range(result.size):
        result.flat[k] = upstream.flat[k]
    return result


def grad_sum(node, upstream):
    return reduction(node, upstream, False)


def grad_mean(node, upstream):
    return reduction(node, upstream, True)


def grad_exp(node, upstream):
    return unary(node, upstream, math.exp)


def grad_log(node, upstream):
    return unary(node, upstream, lambda x: 1 / x)


def grad_sigmoid(node, upstream):
    return unary(node, upstream, bell)


def grad_tanh(node, upstream):
    return unary(node, upstream, lambda x: 4 * bell(2 * x))


def grad_relu(node, upstream):
    return unary(node, upstream, lambda x: 1 if x > 0 else 0)


def grad_leaky_relu(node, upstream):
    return unary(node, upstream, lambda x: 1 if x > 0 else 0.01)


def grad_elu(node, upstream):
    return unary(node, upstream, lambda x: 1 if x > 0 else math.exp(x))
