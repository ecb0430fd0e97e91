"""The engine lab's reference beside PyTorch, forward and backward."""

import numpy as np
import pytest
from engine_formulas import FAMILIES, arrays_for, forward
from hypothesis import given, settings
from hypothesis import strategies as st

torch = pytest.importorskip("torch")

TORCH_SPELLING = {
    "transpose": "permute",
    "axis=": "dim=",
    "keepdims=": "keepdim=",
    "a.leaky_relu()": "functional.leaky_relu(a)",
    "a.elu()": "functional.elu(a)",
}


def assert_agrees(formula, arrays, rng):
    out, leaves = forward(formula, arrays)
    for ours, theirs in TORCH_SPELLING.items():
        formula = formula.replace(ours, theirs)
    twins = {name: torch.tensor(arr, requires_grad=True) for name, arr in arrays.items()}
    twin_out = eval(formula, {"functional": torch.nn.functional, **twins})
    upstream = rng.normal(size=out.shape)
    out.backward(upstream)
    twin_out.backward(torch.tensor(upstream))

    pairs = [(out.arr, twin_out.detach())]
    for name, twin in twins.items():
        pairs.append(
            (leaves[name].grad, torch.zeros_like(twin) if twin.grad is None else twin.grad)
        )
    for ours, theirs in pairs:
        torch.testing.assert_close(torch.tensor(ours), theirs)


@pytest.mark.parametrize("family", FAMILIES)
@settings(max_examples=150, derandomize=True, database=None, deadline=None)
@given(data=st.data(), seed=st.integers(0, 1000))
def test_random_formulas(family, data, seed):
    formula, shapes = data.draw(family())
    rng = np.random.default_rng(seed)
    assert_agrees(formula, arrays_for(shapes, rng), rng)


@pytest.mark.parametrize(
    "formula",
    ["a.sigmoid()", "a.tanh()", "a.relu()", "a.leaky_relu()", "a.elu()", "a**0", "a**1", "a**2"],
)
def test_zero_and_extreme_inputs(formula):
    assert_agrees(formula, {"a": np.array([-1000.0, 0.0, 1000.0])}, np.random.default_rng(0))
