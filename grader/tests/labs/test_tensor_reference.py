"""The reference against numerical derivatives, and against slips that few graphs show."""

import runpy
from types import SimpleNamespace

import numpy as np
from at_home import sample_test
from hypothesis import given, settings
from hypothesis import strategies as st
from submissions import LAB, graded, in_method

STUDENT = SimpleNamespace(**runpy.run_path(str(LAB.files.reference)))


@st.composite
def graphs(draw):
    """Each step joins a tensor that exists with any other that fits, or with a new leaf."""
    leaves, steps, shapes = {}, [], {}

    def new_leaf(shape):
        name = chr(ord("a") + len(leaves))
        numbers = st.lists(
            st.floats(-2, 2), min_size=shape[0] * shape[1], max_size=shape[0] * shape[1]
        )
        leaves[name], shapes[name] = np.reshape(draw(numbers), shape), shape
        return name

    sides = st.integers(1, 3)
    last = new_leaf((draw(sides), draw(sides)))
    for number in range(draw(st.integers(1, 6))):
        op, on_left = draw(st.sampled_from("+@")), draw(st.booleans())
        (rows, columns), side = shapes[last], draw(sides)
        shape = (rows, columns) if op == "+" else (columns, side) if on_left else (side, rows)
        other = draw(st.sampled_from([None, *(n for n in shapes if shapes[n] == shape)]))
        left, right = [last, other or new_leaf(shape)][:: 1 if on_left else -1]
        last = f"s{number}"
        shapes[last] = shapes[left][0], shapes[right][1]
        steps.append((last, left, op, right))
    return leaves, steps, "".join(draw(st.sets(st.sampled_from(sorted(leaves)))))


def numerical_gradient(leaves, steps, name):
    """By a step along the imaginary axis, which loses nothing to rounding."""
    gradient = np.zeros(leaves[name].shape)
    for index in np.ndindex(gradient.shape):
        values = {leaf: arr.astype(complex) for leaf, arr in leaves.items()}
        values[name][index] += 1e-20j
        for step, left, op, right in steps:
            values[step] = (np.add if op == "+" else np.matmul)(values[left], values[right])
        gradient[index] = values[step].sum().imag / 1e-20
    return gradient


@settings(max_examples=200, derandomize=True, database=None, deadline=None)
@given(graphs(), st.booleans())
def test_random_graphs(graph, again):
    leaves, steps, frozen = graph
    nodes = [step[0] for step in steps]
    seen = LAB.probes.module.graph(
        STUDENT, leaves, steps, frozen, again=again, watch=[*leaves, *nodes]
    )
    for name in leaves:
        expected = numerical_gradient(leaves, steps, name) * (name not in frozen)
        assert seen[f"{name}.grad"].shape == expected.shape
        np.testing.assert_allclose(seen[f"{name}.grad"], expected, rtol=1e-7, atol=1e-7)
    assert not any(seen[f"{name}.grad"].any() for name in nodes)


def test_graded_gradients_are_small_and_exact_to_two_decimals():
    for seed in (LAB.info.rules.seed, 1, 2):
        for cases in LAB.hidden_cases(seed).values():
            for case in cases:
                for gradient in LAB.probes.module.graph(STUDENT, **case.inputs).values():
                    assert abs(gradient).max() < 2000
                    np.testing.assert_allclose(gradient, gradient.round(2), atol=1e-9)


def slip(method, condition, action):
    code = f"""
        op, left, right = self.history
        upstream = np.ones(self.shape) if gradients is None else gradients
        if {condition}: {action}
    """
    return in_method(method, code)


DEFAULT = "gradients = None"
SLIPS = {
    "zeros taken as None in a sum": slip("grad_add", "not upstream.any()", DEFAULT),
    "zeros taken as None in a product": slip("grad_matmul", "not upstream.any()", DEFAULT),
    "a + a ignores what arrives": slip("grad_add", "left is right", DEFAULT),
    "a + a ignores that a is frozen": slip(
        "grad_add", "left is right and not left.requires_grad", "left.grad += 2 * upstream"
    ),
    "a @ a ignores that a is frozen": slip(
        "grad_matmul", "left is right and not left.requires_grad", "left.grad += upstream"
    ),
    "of two frozen operands, one is thawed": slip(
        "backward",
        "self.requires_grad > any(not t or t.requires_grad for t in self.history[1:])",
        "self.history[1].requires_grad = True",
    ),
    "a gradient that sums to zero is dropped": slip(
        "backward", "self.history[1] and np.any(gradients) and not gradients.sum()", "return"
    ),
    "row times column is taken for numbers": slip(
        "grad_matmul", "self.shape == (1, 1)", "return upstream * right.arr, upstream * left.arr"
    ),
    **{
        f"ones in the shape of a square {side}": slip(
            "grad_matmul",
            f"gradients is None and len(set({side}.shape)) == 1",
            f"gradients = np.ones({side}.shape)",
        )
        for side in ("left", "right")
    },
}


def test_rare_slips_lose_the_mixed_topic(leafgrade, tmp_path):
    rows = graded(leafgrade, tmp_path, SLIPS)
    marks = {name: (row["score"], row["topic:mixed"]) for name, row in rows.items()}
    assert marks == dict.fromkeys(SLIPS, ("90", "0"))


def test_rare_slips_fail_the_sample_test(handouts, tmp_path):
    for name, source in SLIPS.items():
        said = sample_test(handouts("tensor"), tmp_path / name, source)
        assert "Everything together FAILED" in said, name
