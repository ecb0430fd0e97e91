"""The engine lab: its reference, its handout's scripts, and its partial credit."""

import csv
import re
import textwrap

import numpy as np
import pytest
from engine_formulas import FAMILIES, REFERENCE, ROOT, arrays_for, engine, forward
from hypothesis import given, settings
from hypothesis import strategies as st

from leafgrade.course.course import Course
from leafgrade.course.solutions import edited

LAB = Course(None).lab("engine")
STEP = 1e-6


@pytest.mark.parametrize("family", FAMILIES)
@settings(max_examples=80, derandomize=True, database=None, deadline=None)
@given(data=st.data(), seed=st.integers(0, 1000))
def test_gradients_are_the_numerical_derivatives(family, data, seed):
    formula, shapes = data.draw(family())
    rng = np.random.default_rng(seed)
    arrays = arrays_for(shapes, rng)
    out, leaves = forward(formula, arrays)
    upstream = rng.normal(size=out.shape)
    out.backward(upstream)

    def moved(name, index, step):
        arr = arrays[name].copy()
        arr[index] += step
        return (forward(formula, {**arrays, name: arr})[0].arr * upstream).sum()

    for name, leaf in leaves.items():
        rises = [moved(name, i, STEP) - moved(name, i, -STEP) for i in np.ndindex(*leaf.shape)]
        assert leaf.grad.shape == leaf.shape
        np.testing.assert_allclose(leaf.grad.ravel(), np.divide(rises, 2 * STEP), 1e-5, 1e-6)


@pytest.mark.parametrize(
    ("step", "count", "slope"), [(lambda x: x + 1, 10_000, 1), (lambda x: x + x, 60, 2**60)]
)
def test_deep_graphs_finish(step, count, slope):
    x = leaf = engine.ones(2)
    for _ in range(count):
        x = step(x)
    x.backward()
    assert leaf.grad.tolist() == [slope, slope]


@pytest.mark.parametrize("name", ["sigmoid", "tanh", "relu", "leaky_relu", "elu"])
def test_nothing_overflows(name):
    x = engine.Tensor([-1000, 1000])
    with np.errstate(over="raise", invalid="raise"):
        out = getattr(x, name)()
        out.backward()
    assert np.isfinite([out.arr, x.grad]).all()


def test_no_grad_nests_and_ends_with_an_error():
    a = engine.ones(2)
    with pytest.raises(KeyError), engine.no_grad():
        with engine.no_grad():
            pass
        inside = a * a
        raise KeyError
    assert (inside.operands, inside.requires_grad) == ([], False)
    assert (a * a).operands == [a, a]


@pytest.mark.parametrize("formula", ["a + np.ones(2)", "np.ones(2) * a", "a ** a", "a @ 2"])
def test_an_operand_of_the_wrong_kind_is_refused(formula):
    with pytest.raises(TypeError):
        eval(formula, {"np": np, "a": engine.ones(2)})


def test_a_rule_that_answers_in_the_wrong_shape_is_named(monkeypatch):
    monkeypatch.setitem(engine.RULES, "sum", lambda node, upstream: upstream)
    with pytest.raises(ValueError, match=r"'sum' gave a gradient of shape \(3,\)"):
        engine.ones((2, 3)).sum(axis=0).backward()


def test_the_documented_way_to_add_an_operation_works():
    names = {**vars(engine), "RULES": {}}
    exec(textwrap.dedent(engine.__doc__.split("rule:\n")[1]), names)
    x = engine.Tensor([0.5, 2])
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(engine.RULES, "sine", names["RULES"]["sine"])
        (names["sine"](x, 3) * 2).backward()
    np.testing.assert_allclose(x.grad, 6 * np.cos(3 * x.arr))


def test_the_handouts_scripts_print_what_it_says(capsys):
    handout = (ROOT / "docs" / "labs" / "engine.md").read_text("utf-8")
    scripts = re.findall(r"```python\n(.*?)```", handout, re.DOTALL)
    for script, last_line in zip(scripts, ["[-15. -33.]", "[0. 1. 1. 0.]"], strict=True):
        exec(script, dict(vars(engine)))
        assert capsys.readouterr().out.splitlines()[-1] == last_line
        assert last_line in handout


def blank(*lines):
    return dict.fromkeys(lines, "raise NotImplementedError")


START = "arrived = {self: np.ones(self.shape) if gradients is None else gradients}"
TOGETHER = 8
# Each file's edits, and the points that they cost.
FLAWED = {
    "right": ({}, 0),
    "no backward": (blank(START), 36 + TOGETHER),
    "no unbroadcast": (blank("gradient = gradient.sum(axis=0)"), 10 + TOGETHER),
    "no add": (blank("return upstream, upstream"), 4 + TOGETHER),
    "wrong relu at 0": ({"x.arr > 0, upstream, 0": "x.arr >= 0, upstream, 0"}, 4),
    "breadth first": (LAB.declared.mistakes["turn-too-early"].edits, 10 + TOGETHER),
    "ignores its argument": ({START: "arrived = {self: np.ones(self.shape)}"}, 8 + TOGETHER),
    "stores on non-leaves": ({" and not node.operands": ""}, 3),
    "updates frozen leaves": ({"node.requires_grad and ": ""}, 3),
}


def test_a_flaw_costs_only_its_own_topics(leafgrade, tmp_path):
    names = {f"PES9UG99CS{number:03}": name for number, name in enumerate(FLAWED)}
    (tmp_path / "class").mkdir()
    for srn, name in names.items():
        source = edited(REFERENCE.read_text("utf-8"), FLAWED[name][0])
        (tmp_path / "class" / f"{srn}.py").write_text(source, "utf-8")
    leafgrade("grade", tmp_path / "class", "--lab", "engine", "--out", tmp_path / "out")
    with open(tmp_path / "out" / "marks.csv", encoding="utf-8-sig") as file:
        lost = {names[row["srn"]]: 100 - float(row["score"]) for row in csv.DictReader(file)}
    assert lost == {name: cost for name, (_, cost) in FLAWED.items()}
