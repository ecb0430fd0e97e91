"""The conv lab's reference, and the scripts of its handout."""

import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from conv_operations import QUICK, ROOT, batch_shapes, conv, engine, layouts, seeds
from hypothesis import given
from hypothesis import strategies as st

from leafgrade.course.course import Course

STEP = 1e-6
LAB = Course(None).lab("conv")
HANDOUT = LAB.files.handout.read_text("utf-8")
WORKED_EXAMPLE, TRAINING = re.findall(r"```python\n(.*?)```", HANDOUT, re.DOTALL)
SOLUTIONS = {"reference": LAB.reference, **dict(LAB.solutions(LAB.files.right_solutions))}


@pytest.fixture
def home(tmp_path):
    """A student's folder, with the earlier labs in it."""
    for earlier in LAB.given:
        shutil.copy(ROOT / "reference" / f"{earlier}.py", tmp_path)
    return tmp_path


def assert_numerical_derivatives(forward, leaves, rng):
    """Along a random direction for each leaf, which involves all of its elements."""
    out = forward()
    upstream = rng.normal(size=out.shape)
    out.backward(upstream)
    for leaf in leaves:
        start, direction, heights = leaf.arr, rng.normal(size=leaf.shape), []
        for step in (STEP, -STEP):
            leaf.arr = start + step * direction
            heights.append((forward().arr * upstream).sum())
        leaf.arr = start
        assert leaf.grad.shape == leaf.shape
        slope = (heights[0] - heights[1]) / (2 * STEP)
        assert (leaf.grad * direction).sum() == pytest.approx(slope, rel=1e-5, abs=1e-5)


@QUICK
@given(layouts(pooling=False), st.integers(1, 3), st.booleans(), seeds)
def test_conv2d_gradients(layout, filters, bias, seed):
    (shape, *settings), rng = layout, np.random.default_rng(seed)
    layer = conv.Conv2D(shape[1], filters, *settings, bias)
    layer.weight.arr = rng.normal(size=layer.weight.shape)
    x = engine.Tensor(rng.normal(size=shape))
    assert_numerical_derivatives(lambda: layer(x), [x, *layer.parameters()], rng)


@pytest.mark.parametrize("pool", [conv.max_pool2d, conv.avg_pool2d])
@QUICK
@given(layout=layouts(pooling=True), seed=seeds)
def test_pooling_gradients(pool, layout, seed):
    (shape, *settings), rng = layout, np.random.default_rng(seed)
    x = engine.Tensor(-rng.permutation(np.prod(shape)).reshape(shape))  # no ties, so no kinks
    assert_numerical_derivatives(lambda: pool(x, *settings), [x], rng)


@QUICK
@given(batch_shapes, st.booleans(), seeds)
def test_batch_norm_gradients(shape, training, seed):
    rng = np.random.default_rng(seed)
    layer, x = conv.BatchNorm(shape[1]).train(training), engine.Tensor(rng.normal(2, 3, shape))
    layer.weight.arr, layer.running_mean, layer.running_var = rng.uniform(1, 3, (3, shape[1]))
    assert_numerical_derivatives(lambda: layer(x), [x, *layer.parameters()], rng)


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda x: conv.conv2d(x, engine.ones((1, 1, 2, 2))), "channels"),
        (lambda x: conv.conv2d(x, engine.ones((1, 2, 4, 2))), "does not fit"),
        (lambda x: conv.conv2d(x, engine.ones((2, 2))), "2-D kernel"),
        (lambda x: conv.avg_pool2d(x.flatten(), 2), "images"),
        (lambda x: conv.avg_pool2d(x, 2, stride=(1, 0)), "too small"),
        (lambda x: conv.max_pool2d(x, 2, padding=(0, 2)), "more than half"),
        (lambda x: conv.BatchNorm(1)(x), "needs"),
        (lambda x: conv.BatchNorm(2)(conv.max_pool2d(x, (3, 4))), "two numbers"),
    ],
)
def test_what_makes_no_sense_is_refused(attempt, cause):
    with pytest.raises(ValueError, match=cause):
        attempt(engine.ones((1, 2, 3, 4)))


def test_the_worked_example_gives_what_the_handout_says():
    names = dict(vars(conv))
    exec(WORKED_EXAMPLE, names)
    for arr in (names["out"].arr, names["weight"].grad, names["x"].grad):
        assert str(arr.astype(int).tolist()) in HANDOUT


@pytest.mark.parametrize("solution", ["reference", "slices_in_float32"])
def test_the_training_script_reaches_the_stated_accuracy(solution, home):
    (home / "PES9UG99CS001.py").write_text(SOLUTIONS[solution], "utf-8")
    (home / "train.py").write_text(TRAINING, "utf-8")
    command = [sys.executable, "train.py", "PES9UG99CS001"]
    *progress, last = subprocess.check_output(command, cwd=home, text=True).splitlines()
    losses = [float(line.split()[-1]) for line in progress]
    assert losses[-1] < losses[0] / 2
    stated = re.search(r"at least (\d+)%", HANDOUT)[1]
    assert float(last.split()[-1].rstrip("%")) >= int(stated)


@pytest.mark.parametrize("name", ["conv2d_grad_x both", "two filters", "first weights", "eval"])
def test_an_example_runs_when_pasted_under_a_file(name, home):
    case = LAB.declared.examples[name].case
    script = LAB.probes.display(case.call, case.inputs)["script"]
    (home / "mine.py").write_text(f"{LAB.reference}\n{script}\n", "utf-8")
    printed = subprocess.check_output([sys.executable, "mine.py"], cwd=home, text=True)
    assert re.search(r"\d\.", printed)
