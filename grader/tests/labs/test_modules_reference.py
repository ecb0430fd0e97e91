"""The reference of `modules` against numerical derivatives, and its handout run as written."""

import re
import runpy
import shutil
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leafgrade.course.course import Course

COURSE = Course(None)
quick = settings(max_examples=25, derandomize=True, deadline=None, database=None)
generators = st.integers(0, 2**32 - 1).map(np.random.default_rng)
sides = st.integers(1, 4)
shapes = st.lists(sides, min_size=1, max_size=3).map(tuple)


@pytest.fixture(scope="module")
def nn():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(COURSE.path / "reference")
        return SimpleNamespace(**runpy.run_path(str(COURSE.reference("modules"))))


def handout_blocks(language):
    text = (COURSE.path / "docs/labs/modules.md").read_text("utf-8")
    return [
        code for kind, code in re.findall(r"```(\w*)\n(.*?)```", text, re.S) if kind == language
    ]


def check_gradients(compute, leaves, generator):
    out = compute()
    upstream = generator.normal(size=out.shape)
    out.backward(upstream)
    for leaf in leaves:
        slopes = np.zeros(leaf.shape)
        for index in np.ndindex(leaf.shape):
            middle = leaf.arr[index]
            for nudge in (1e-6, -1e-6):
                leaf.arr[index] = middle + nudge
                slopes[index] += np.sum(compute().arr * upstream) / (2 * nudge)
            leaf.arr[index] = middle
        assert leaf.grad.shape == leaf.shape
        np.testing.assert_allclose(leaf.grad, slopes, rtol=1e-4, atol=1e-5)


def check_layer(nn, layer, shape, generator):
    def compute():
        np.random.seed(0)  # the same dropout mask every time
        return layer(x)

    x = nn.Tensor(generator.normal(size=shape))
    for parameter in layer.parameters():
        parameter.arr = generator.normal(size=parameter.shape)
    check_gradients(compute, [x, *layer.parameters()], generator)


@quick
@given(sides, sides, sides, st.booleans(), generators)
def test_linear(nn, rows, fan_in, fan_out, bias, generator):
    check_layer(nn, nn.Linear(fan_in, fan_out, bias), (rows, fan_in), generator)


@quick
@given(shapes, st.sampled_from([1e-5, 0.5]), generators)
def test_layer_norm(nn, shape, eps, generator):
    check_layer(nn, nn.LayerNorm(shape[-1], eps), shape, generator)


@quick
@given(shapes, st.floats(0, 0.9), generators)
def test_dropout(nn, shape, p, generator):
    check_layer(nn, nn.Dropout(p), shape, generator)


@quick
@given(sides, sides, generators)
def test_a_model_with_a_shared_layer(nn, rows, width, generator):
    shared = nn.Linear(width, width)
    net = nn.Sequential(shared, nn.ReLU(), nn.Sequential(nn.Dropout(0.2), shared))
    assert net.num_parameters() == width * width + width
    check_layer(nn, net, (rows, width), generator)


@quick
@given(shapes, generators)
def test_mse_loss(nn, shape, generator):
    pair = [nn.Tensor(generator.normal(size=shape)) for _ in range(2)]
    check_gradients(lambda: nn.mse_loss(*pair), pair, generator)


@quick
@given(sides, sides, st.sampled_from([3, 1000]), generators)
def test_cross_entropy(nn, rows, classes, reach, generator):
    logits = nn.Tensor(generator.uniform(-reach, reach, (rows, classes)))
    labels = generator.integers(classes, size=rows)
    check_gradients(lambda: nn.cross_entropy(logits, labels), [logits], generator)


def test_the_handouts_worked_example(nn):
    names = dict(vars(nn))
    exec(handout_blocks("python")[0], names)
    layer = names["layer"]
    assert layer.weight.grad.tolist() == [[6], [8]]
    np.testing.assert_allclose(layer.weight.arr, [[0.94], [1.92]])
    np.testing.assert_allclose(layer(nn.Tensor([[3, 4]])).arr, [[10.48]])


def test_the_handouts_other_facts(nn):
    net = nn.Sequential(nn.Linear(4, 16), nn.LayerNorm(16), nn.Dropout(), nn.Linear(16, 3))
    assert net.num_parameters() == 163
    assert nn.cross_entropy(nn.Tensor([[0, -1000]]), np.array([1])).arr == 1000
    net = nn.Sequential(nn.Linear(4, 16), nn.Sequential(nn.ReLU(), nn.Dropout()))
    assert f"{net}\n" == handout_blocks("")[0]


def test_the_handouts_script_trains_a_network(tmp_path):
    shutil.copy(COURSE.reference("engine"), tmp_path)
    shutil.copy(COURSE.reference("modules"), tmp_path / "PES9UG99CS001.py")
    (tmp_path / "train.py").write_text(handout_blocks("python")[-1], "utf-8")
    command = [sys.executable, "train.py", "PES9UG99CS001"]
    printed = subprocess.check_output(command, cwd=tmp_path, text=True, timeout=600)
    accuracies = [float(number) for number in re.findall(r"accuracy ([\d.]+)%", printed)]
    assert len(accuracies) == 20
    assert accuracies[-1] > 95


def test_every_example_runs_when_pasted(nn, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", nn)
    lab = COURSE.lab("modules")
    for example in lab.examples:
        exec(lab.probes.display(example.case.call, example.case.inputs)["script"], dict(vars(nn)))
        assert capsys.readouterr().out, example.name
