"""Model-written from the handout and skeleton alone."""

import numpy as np


class Tensor:
    def backward(self, gradients=None):
        if gradients is None:
            gradients = np.ones(self.shape)
        pending = {self: np.asarray(gradients, dtype=float)}
        for node in reversed(_topological_order(self)):
            upstream = pending.pop(node)
            if not node.operands:
                if node.requires_grad:
                    node.grad = node.grad + upstream
                continue
            for operand, share in node.step_back(upstream):
                # Never in place: two operands may hold the same array.
                pending[operand] = pending[operand] + share if operand in pending else share


def _topological_order(output):
    """Every tensor under `output`, each after all of its operands."""
    order, seen = [], set()
    stack = [(output, False)]
    while stack:
        node, finished = stack.pop()
        if finished:
            order.append(node)
        elif node not in seen:
            seen.add(node)
            stack.append((node, True))
            stack.extend((operand, False) for operand in node.operands)
    return order


def _spread(node, upstream):
    """Copy the gradient of a reduction along the axes that were reduced."""
    (x,) = node.operands
    axis = node.settings["axis"]
    if axis is not None and not node.settings["keepdims"]:
        upstream = np.expand_dims(upstream, axis)
    return np.broadcast_to(upstream, x.shape).copy()


def unbroadcast(gradient, shape):
    gradient = np.asarray(gradient)
    extra = gradient.ndim - len(shape)
    stretched = [extra + i for i, size in enumerate(shape) if size == 1]
    return gradient.sum(axis=(*range(extra), *stretched), keepdims=True).reshape(shape)


def grad_add(node, upstream):
    return upstream, upstream


def grad_sub(node, upstream):
    return upstream, -upstream


def grad_mul(node, upstream):
    left, right = node.operands
    return upstream * right.arr, upstream * left.arr


def grad_div(node, upstream):
    left, right = node.operands
    return upstream / right.arr, -upstream * left.arr / right.arr**2


def grad_neg(node, upstream):
    return -upstream


def grad_shift(node, upstream):
    return upstream


def grad_scale(node, upstream):
    return upstream * node.settings["factor"]


def grad_pow(node, upstream):
    (x,) = node.operands
    n = node.settings["exponent"]
    if n == 0:
        return np.zeros(x.shape)
    return upstream * n * x.arr ** (n - 1)


def grad_matmul(node, upstream):
    left, right = node.operands
    # A vector is a row on the left, and a column on the right.
    a = left.arr.reshape(-1, left.shape[-1])
    b = right.arr.reshape(right.shape[0], -1)
    g = np.reshape(upstream, (a.shape[0], b.shape[1]))
    return (g @ b.T).reshape(left.shape), (a.T @ g).reshape(right.shape)


def grad_transpose(node, upstream):
    return np.transpose(upstream, np.argsort(node.settings["axes"]))


def grad_reshape(node, upstream):
    return np.reshape(upstream, node.operands[0].shape)


def grad_sum(node, upstream):
    return _spread(node, upstream)


def grad_mean(node, upstream):
    return _spread(node, upstream) * node.arr.size / node.operands[0].arr.size


def grad_exp(node, upstream):
    return upstream * node.arr


def grad_log(node, upstream):
    return upstream / node.operands[0].arr


def grad_sigmoid(node, upstream):
    return upstream * node.arr * (1 - node.arr)


def grad_tanh(node, upstream):
    return upstream * (1 - node.arr**2)


def grad_relu(node, upstream):
    return upstream * (node.operands[0].arr > 0)


def grad_leaky_relu(node, upstream):
    return upstream * np.where(node.operands[0].arr > 0, 1.0, 0.01)


def grad_elu(node, upstream):
    return upstream * np.where(node.operands[0].arr > 0, 1.0, node.arr + 1)
