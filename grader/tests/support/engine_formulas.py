"""The engine lab's reference, and formulas on which to check it. PyTorch can run them too."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, mutually_broadcastable_shapes, valid_tuple_axes

ROOT = Path(__file__).parents[3]
REFERENCE = ROOT / "reference" / "engine.py"
engine = SimpleNamespace(**runpy.run_path(REFERENCE))

SHAPES = array_shapes(min_dims=0, max_dims=4, max_side=3)
UNARY = ["-a", "a + 2", "3 - a", "-1.5 * a", "a / 4", "2 / a", "a ** 3", "a ** -2", "a ** 0"]
UNARY += ["(a * a) ** 0.7", "(a * a).log()", "a.flatten()", "a.reshape(1, -1)"]
UNARY += [f"a.{name}()" for name in ["exp", "sigmoid", "tanh", "relu", "leaky_relu", "elu"]]


@st.composite
def unary(draw):
    return draw(st.sampled_from(UNARY)), [draw(SHAPES)]


@st.composite
def broadcast(draw):
    shapes = draw(mutually_broadcastable_shapes(num_shapes=2, max_dims=4, max_side=3))
    return f"a {draw(st.sampled_from('+-*/'))} b", shapes.input_shapes


@st.composite
def product(draw):
    left = draw(array_shapes(max_dims=2, max_side=3))
    return "a @ b", [left, (left[-1], *draw(array_shapes(min_dims=0, max_dims=1, max_side=3)))]


@st.composite
def transpose(draw):
    shape = draw(array_shapes(max_dims=4, max_side=3))
    order = draw(st.permutations(range(len(shape))))
    axes = tuple(axis - len(shape) * draw(st.booleans()) for axis in order)
    return f"a.transpose{axes}", [shape]


@st.composite
def reduction(draw):
    shape = draw(array_shapes(max_dims=4, max_side=3))
    ndim = len(shape)
    axis = draw(st.none() | st.integers(-ndim, ndim - 1) | valid_tuple_axes(ndim, min_size=1))
    name = draw(st.sampled_from(["sum", "mean"]))
    return f"a.{name}(axis={axis}, keepdims={draw(st.booleans())})", [shape]


@st.composite
def graph(draw):
    """Smooth steps that reuse earlier results. Any two of their shapes broadcast."""
    names, steps = ["a", "b", "c"], []
    forms = ["{} + {}", "{} - {}", "({} * {}).tanh()", "{} / ({}.sigmoid() + 1)", "{}.mean() * {}"]
    for number in range(draw(st.integers(2, 8))):
        operands = draw(st.permutations([names[-1], draw(st.sampled_from(names))]))
        steps.append(f"(s{number} := {draw(st.sampled_from(forms)).format(*operands)})")
        names.append(f"s{number}")
    return f"[{', '.join(steps)}][-1]", [(2, 3), (3,), (2, 1)]


FAMILIES = [unary, broadcast, product, transpose, reduction, graph]


def arrays_for(shapes, rng):
    """Values away from 0, where some operations have a kink or a pole."""
    return {
        name: np.array(rng.uniform(0.5, 2, shape) * rng.choice([-1, 1], shape))
        for name, shape in zip("abc", shapes)
    }


def forward(formula, arrays):
    leaves = {name: engine.Tensor(arr) for name, arr in arrays.items()}
    return eval(formula, dict(leaves)), leaves
