"""The conv lab's reference, and Hypothesis strategies for its operations."""

import sys
from pathlib import Path
from types import ModuleType

import pytest
from hypothesis import settings
from hypothesis import strategies as st

ROOT = Path(__file__).parents[3]
QUICK = settings(max_examples=40, derandomize=True, database=None, deadline=None)


def _references(*names):
    """Each can import those before it, and none stays in sys.modules."""
    with pytest.MonkeyPatch.context() as patch:
        for name in names:
            path, module = ROOT / "reference" / f"{name}.py", ModuleType(name)
            patch.setitem(sys.modules, name, module)
            exec(compile(path.read_bytes(), path, "exec"), vars(module))
        return [sys.modules[name] for name in names]


engine, _, conv = _references("engine", "modules", "conv")


@st.composite
def layouts(draw, pooling):
    """The shape of x, then kernel, stride and padding as pairs."""

    def direction():
        kernel, stride = draw(st.integers(1, 4)), draw(st.integers(1, 3))
        padding = draw(st.integers(0, kernel // 2 if pooling else 3))
        return draw(st.integers(max(1, kernel - 2 * padding), 6)), kernel, stride, padding

    size, *pairs = zip(direction(), direction())
    return (draw(st.integers(1, 2)), draw(st.integers(1, 3)), *size), *pairs


seeds = st.integers(0, 1000)
batch_shapes = st.tuples(st.integers(2, 3), *[st.integers(1, 3)] * 3)
