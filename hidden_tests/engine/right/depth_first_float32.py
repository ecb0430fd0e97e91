"""Model-written: a depth-first sort, in-place sums on copies, loops, and float32."""

import numpy as np


class Tensor:
    def backward(self, gradients=None):
        finished, seen, stack = [], set(), [(self, False)]
        while stack:
            node, expanded = stack.pop()
            if expanded:
                finished.append(node)
            elif id(node) not in seen:
                seen.add(id(node))
                stack.append((node, True))
                stack.extend((t, False) for t in node.history[1:] if t and t.requires_grad)
        totals = {id(node): np.zeros(node.shape, np.float32) for node in finished}
        totals[id(self)] += 1 if gradients is None else gradients
        for node in reversed(finished):
            if node.history[0] == "leaf" and node.requires_grad:
                node.grad += totals[id(node)]
            for operand, gradient in node.step_back(totals[id(node)]):
                if operand.requires_grad:
                    totals[id(operand)] += gradient


def unbroadcast(gradient, shape):
    result = np.zeros(shape, np.float32)
    for index in np.ndindex(*gradient.shape):
        own = index[gradient.ndim - len(shape) :]
        result[tuple(i % size for i, size in zip(own, shape))] += gradient[index]
    return result


def values(node):
    return [operand.arr for operand in node.operands]


def fitted(node, *gradients):
    return [unbroadcast(np.asarray(g), t.shape) for g, t in zip(gradients, node.operands)]


def grad_add(node, upstream):
    return fitted(node, upstream, upstream)


def grad_sub(node, upstream):
    return fitted(node, upstream, -1 * upstream)


def grad_mul(node, upstream):
    a, b = values(node)
    return fitted(node, b * upstream, a * upstream)


def grad_div(node, upstream):
    b = values(node)[1]
    return fitted(node, upstream * b**-1, -upstream * node.arr / b)


def grad_neg(node, upstream):
    return np.negative(upstream)


def grad_shift(node, upstream):
    return upstream.copy()


def grad_scale(node, upstream):
    return np.float32(node.settings["factor"]) * upstream


def grad_pow(node, upstream):
    n = node.settings["exponent"]
    return n * np.power(values(node)[0], n - 1 if n else 0) * upstream


def grad_matmul(node, upstream):
    a, b = values(node)
    if a.ndim == 1 and b.ndim == 1:
        return upstream * b, upstream * a
    if a.ndim == 1:
        return b.dot(upstream), np.outer(a, upstream)
    if b.ndim == 1:
        return np.outer(upstream, b), upstream.dot(a)
    return np.einsum("ij,kj->ik", upstream, b), np.einsum("ik,ij->kj", a, upstream)


def grad_transpose(node, upstream):
    return np.moveaxis(upstream, range(upstream.ndim), node.settings["axes"])


def grad_reshape(node, upstream):
    return np.reshape(upstream, node.history[1].shape)


def summed_shape(node):
    shape, axis = node.history[1].shape, node.settings["axis"]
    axes = range(len(shape)) if axis is None else np.atleast_1d(axis) % len(shape)
    return [1 if i in axes else size for i, size in enumerate(shape)]


def grad_sum(node, upstream):
    return np.ones(node.history[1].shape) * upstream.reshape(summed_shape(node))


def grad_mean(node, upstream):
    weights = np.ones(node.history[1].shape)
    weights /= weights.sum(node.settings["axis"], keepdims=True)
    return weights * upstream.reshape(summed_shape(node))


def grad_exp(node, upstream):
    return np.exp(values(node)[0].astype(np.float32)) * upstream


def grad_log(node, upstream):
    return np.exp(-node.arr) * upstream


def grad_sigmoid(node, upstream):
    small = np.exp(-np.abs(values(node)[0]))
    return small / (1 + small) ** 2 * upstream


def grad_tanh(node, upstream):
    return upstream / np.cosh(np.clip(values(node)[0], -50, 50)) ** 2


def grad_relu(node, upstream):
    return np.sign(node.arr) * upstream


def grad_leaky_relu(node, upstream):
    result = upstream.copy()
    result[node.arr <= 0] *= 0.01
    return result


def grad_elu(node, upstream):
    return np.exp(np.minimum(values(node)[0], 0)) * upstream
