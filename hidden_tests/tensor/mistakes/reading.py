"""Reads matrices out of the evidence. Whatever is missing or malformed reads as None."""

import numpy as np


def as_matrix(value):
    well_formed = type(value) is list and all(
        type(row) is list
        and len(row) == len(value[0])
        and all(type(x) in (int, float) for x in row)
        for row in value
    )
    return np.array(value, dtype=float) if well_formed else None


def part(evidence, example, name):
    got = evidence[example].got
    return got.get(name) if type(got) is dict else None


def grad(evidence, example, tensor):
    return as_matrix(part(evidence, example, f"{tensor}.grad"))


def grads(evidence, example):
    return grad(evidence, example, "a"), grad(evidence, example, "b")


def pair(evidence, example, name="pair"):
    """What a rule returned. For name="stored", or if that is nothing, what its operands hold."""
    both = part(evidence, example, name) or part(evidence, example, "stored")
    if type(both) is not list or len(both) != 2:
        return None, None
    return as_matrix(both[0]), as_matrix(both[1])


def returns_zeros(evidence, call):
    """Whether a rule that is called directly returns a pair with only zeros on some side."""
    return bool(part(evidence, call, "pair")) and any(map(zero, pair(evidence, call)))


def same(one, other):
    if one is None or other is None or one.shape != other.shape:
        return False
    return all(abs(x - y) < 0.01 for x, y in zip(one.flat, other.flat, strict=True))


def among(got, candidates):
    return any(same(got, candidate) for candidate in candidates)


def zero(matrix):
    return matrix is not None and not any(matrix.flat)


def live(matrix):
    return matrix is not None and any(matrix.flat)


def failed(evidence, *examples):
    """The first of these examples that failed."""
    return next((name for name in examples if evidence[name].failed), None)


def gave_wrong_values(evidence, example):
    return evidence[example].failed and not evidence[example].crash


def ran(evidence, example):
    return evidence[example].got is not None
