"""Small slips in `modules`: each costs just its own topics, and SampleTest.py fails the same."""

import pytest
from layer_lab_slips import failures_of, given_code_mutants, given_code_passes
from submissions import graded

from leafgrade.course.course import Course
from leafgrade.course.solutions import edited

LAB = Course(None).lab("modules")

IS_MEMBER = "if isinstance(value, (Parameter, Module)):"
STORE = "super().__setattr__(name, value)"
LIST = "return list(dict.fromkeys(found))"
SIZES = "sum(parameter.arr.size for parameter in self.parameters())"
COPY = "arrays[name] = member.arr.copy()"
PASS_MODE = "for child in self._children().values():"
CLOSE = r'return text + ("\n)" if self._children() else ")")'
NORMAL = "np.random.randn(in_features, out_features)"
NO_BIAS = "product if self.bias is None"
CENTRE = "centred = x - x.mean(axis=-1, keepdims=True)"
ROOT = "(variance + self.eps) ** 0.5"
KEPT = "kept = np.random.random(x.shape) >= self.p"
LARGEST = "logits.arr.max(axis=1, keepdims=True)"
DESCEND = "parameter.arr = parameter.arr - self.lr * parameter.grad"
ADAM_LOOP = "for i, parameter in enumerate(self.parameters):"
ONES, ZEROS = "Parameter(np.ones(size))", "Parameter(np.zeros(size))"


def remembered(key, value):
    """Text that works `value` out only once for each object."""
    return f"vars(self).setdefault('{key}', {value})"


# The topics that a slip costs, and the edits that make it.
SLIPS = {
    # Given code
    "LayerNorm's weight frozen": ("given layer_norm_back", {ONES: f"{ONES[:-1]}, False)"}),
    "LayerNorm's bias frozen": ("given layer_norm_back", {ZEROS: f"{ZEROS[:-1]}, False)"}),
    "LayerNorm's bias starts at 1": ("given layer_norm", {ZEROS: ONES}),
    "LayerNorm's bias a Tensor": ("given whole_model", {ZEROS: "Tensor(np.zeros(size))"}),
    "Dropout accepts 1": ("given", {"0 <= p < 1": "0 <= p <= 1"}),
    "Linear's settings swapped": (
        "given",
        {"{self.in_features}, {self.out_features}": "{self.out_features}, {self.in_features}"},
    ),
    # Module
    "parameters() gives a tuple": ("members", {LIST: LIST.replace("list", "tuple")}),
    "two parameters of one array are listed as one": (
        "shared",
        {LIST: LIST.replace("dict.fromkeys(found)", "{id(p.arr): p for p in found}.values()")},
    ),
    "names with _ skipped": ("members", {IS_MEMBER: f"{IS_MEMBER[:-1]} and name[0] != '_':"}),
    "an array's truth is asked": (
        "members",
        {IS_MEMBER: "if value != None and isinstance(value, (Parameter, Module)):"},
    ),
    "None leaves the old value": (
        "replacing",
        {STORE: f"value is None and name in vars(self) or {STORE}"},
    ),
    "a child cannot replace a member": (
        "replacing",
        {
            "self._members[name] = value": "if isinstance(value, Parameter) or "
            "name not in self._members: self._members[name] = value"
        },
    ),
    "del drops every name": (
        "shared",
        {
            "(name)\n        self._members.pop(name, None)": "(name)\n"
            "        gone = self._members.get(name)\n"
            "        self._members = {n: m for n, m in self._members.items() if m is not gone}"
        },
    ),
    "parameters() stops three deep": (
        "nested",
        {
            "def parameters(self)": "def parameters(self, depth=3)",
            "member.parameters() if": "member.parameters(depth - 1)[: 99 * depth] if",
        },
    ),
    "frozen not counted": ("counting", {SIZES: f"{SIZES[:-1]} if parameter.requires_grad)"}),
    "count remembered": ("counting", {SIZES: remembered("count", SIZES)}),
    "frozen not saved": ("to_dict", {COPY: f"if member.requires_grad: {COPY}"}),
    "lists saved": ("to_dict", {COPY: "arrays[name] = member.arr.tolist()"}),
    "saved squeezed": (
        "to_dict",
        {COPY: f"{COPY}.squeeze() if member.arr.size > 1 else +member.arr"},
    ),
    "plain tensors saved": (
        "to_dict",
        {"arrays = {}": "arrays = {n: t.arr for n, t in vars(self).items() if type(t) is Tensor}"},
    ),
    "to_dict remembered": ("to_dict", {"return arrays": f"return {remembered('old', 'arrays')}"}),
    "children to switch remembered": (
        "modes",
        {PASS_MODE: f"for child in {remembered('old', 'self._children()')}.values():"},
    ),
    "repr ends with a new line": (
        "printing",
        {
            CLOSE: r'return text + ("\n)\n" if self._children() else ")")',
            "{child!r}": "{repr(child).rstrip()}",
        },
    ),
    "a layer with parameters closes on a new line": (
        "printing",
        {CLOSE: CLOSE.replace("_children()", "_members")},
    ),
    "every parent prints as Module": (
        "printing",
        {"{type(self).__name__}": "{'Module' if self._children() else type(self).__name__}"},
    ),
    "a shared child prints once": (
        "printing",
        {
            "name, child in self._children().items()": "child, name "
            "in {c: n for n, c in self._children().items()}.items()"
        },
    ),
    # Layers
    "one row of weights repeated": (
        "new_linear",
        {
            NORMAL: "np.resize(np.random.randn(in_features // 2 + 1, out_features).repeat(2, "
            "0), (in_features, out_features))"
        },
    ),
    "spread from the larger size": (
        "new_linear",
        {"2 / (in_features + out_features)": "1.7 / max(in_features, out_features)"},
    ),
    "a bias of zeros skipped": (
        "linear training",
        {NO_BIAS: f"{NO_BIAS} or not self.bias.arr.any()"},
    ),
    "bias decided at birth": (
        "linear",
        {
            NO_BIAS: "product if not self.biased",
            "spread = ": "self.biased = bias\n        spread = ",
        },
    ),
    "a square weight transposed": (
        "linear",
        {
            "x @ self.weight": "x @ (self.weight.transpose() "
            "if self.out_features == x.shape[1] == len(x.arr) else self.weight)"
        },
    ),
    "LayerNorm rests in eval": (
        "layer_norm",
        {CENTRE: f"if not self.training: return x\n        {CENTRE}"},
    ),
    "LayerNorm finds its axis by size": (
        "layer_norm layer_norm_back",
        {CENTRE: CENTRE.replace("-1", "x.shape.index(self.size)")},
    ),
    "LayerNorm stops at three axes": (
        "layer_norm",
        {CENTRE: CENTRE.replace("-1", "min(2, x.arr.ndim - 1)")},
    ),
    "LayerNorm remembers its variance": (
        "layer_norm layer_norm_back",
        {ROOT: f"({remembered('old', 'variance')} + self.eps) ** 0.5"},
    ),
    "LayerNorm squares a root": (
        "layer_norm_back",
        {ROOT: "((variance**0.5) ** 2 + self.eps) ** 0.5"},
    ),
    "Dropout drops a fixed share": (
        "dropping",
        {KEPT: "kept = np.random.permutation(x.arr.size).reshape(x.shape) >= self.p * x.arr.size"},
    ),
    "Dropout takes zeros for dropped": ("dropping", {KEPT: f"{KEPT}; kept &= x.arr != 0"}),
    "each Dropout seeds itself": (
        "dropping",
        {KEPT: KEPT.replace("np.random", remembered("generator", "np.random.RandomState(0)"))},
    ),
    "Dropout drops whole channels": (
        "dropping",
        {KEPT: KEPT.replace("x.shape", "(*x.shape[:2], 1, 1) if x.arr.ndim == 4 else x.shape")},
    ),
    "Dropout keeps its mask in eval": (
        "resting",
        {
            "training:\n            return x": "training:\n"
            "            return x * Tensor(getattr(self, 'kept', 1))",
            "kept = np": "kept = self.kept = np",
        },
    ),
    "ReLU stops at 6": ("relu", {"return x.relu()": "return x.relu() - (x - 6).relu()"}),
    "Sequential needs a layer": (
        "sequential",
        {
            "for layer in self.layers:": "x = self.layers[0](x)\n"
            "        for layer in self.layers[1:]:"
        },
    ),
    "a repeated layer gets one name": (
        "whole_model",
        {"str(place)": "str(layers.index(layer))"},
    ),
    # Losses
    "mse needs an axis": ("mse", {"** 2).mean()": "** 2).mean(axis=0).mean()"}),
    "mse squares a root": ("mse", {"** 2).mean()": "** 2).__pow__(0.5).__pow__(2).mean()"}),
    "classes found by size": (
        "cross_entropy",
        {"exp().sum(axis=1,": "exp().sum(axis=int(logits.shape != (3, 3)),"},
    ),
    "shift by the mean": ("large_logits", {LARGEST: LARGEST.replace("max", "mean")}),
    "loss capped at 1000": (
        "large_logits",
        {
            "    log_probabilities = ": "    shifted = (shifted + 1000).relu() - 1000\n"
            "    log_probabilities = "
        },
    ),
    # Optimisers
    "SGD stops at a frozen parameter": (
        "sgd",
        {DESCEND: f"if not parameter.requires_grad: return\n            {DESCEND}"},
    ),
    "SGD clips": ("sgd", {DESCEND: f"{DESCEND}.clip(-20, 20)"}),
    "SGD needs an axis": ("sgd", {DESCEND: DESCEND.replace("arr =", "arr[:] =")}),
    "zero_grad skips the frozen": (
        "zero_grad",
        {"parameter.zero_grad()": "parameter.requires_grad and parameter.zero_grad()"},
    ),
    "Adam skips a gradient of zeros": (
        "adam",
        {ADAM_LOOP: f"{ADAM_LOOP}\n            if not parameter.grad.any(): continue"},
    ),
    "Adam clips": (
        "adam",
        {ADAM_LOOP: f"{ADAM_LOOP}\n            parameter.grad = parameter.grad.clip(-20, 20)"},
    ),
    "all Adams share one count": (
        "adam",
        {"self.steps = 0": "Adam.steps = 0", "self.steps += 1": "Adam.steps += 1"},
    ),
    "Adam miscounts past a frozen parameter": (
        "adam_for_many",
        {
            "v = [np.zeros(parameter.shape) for parameter "
            "in self.parameters": "v = [np.zeros(p.shape) for p in self.parameters "
            "if p.requires_grad"
        },
    ),
}


@pytest.fixture(scope="module")
def failures(leafgrade, handouts, tmp_path_factory):
    return failures_of(leafgrade, handouts, LAB, tmp_path_factory.mktemp("slips"), SLIPS)


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_fails_the_same_topics_in_grading_and_at_home(failures, name):
    topics = set(SLIPS[name][0].split())
    assert failures(name) == (topics, topics)


def test_a_loss_that_changes_its_input_is_told_so_at_no_cost(leafgrade, tmp_path):
    in_place = {"    shifted = ": f"    logits.arr -= {LARGEST}\n    shifted = "}
    files = {"in place": edited(LAB.reference, in_place)}
    (row,) = graded(leafgrade, tmp_path, files, "--lab", "modules").values()
    assert float(row["score"]) == 100
    assert "changes the array of its input" in row["feedback"]


def test_every_small_change_to_the_given_code_is_noticed():
    unnoticed = given_code_passes(LAB, given_code_mutants(LAB))
    assert {what for _, what in unnoticed} == set()


def test_the_students_own_parts_are_never_blamed_on_the_given_code():
    sources = {name: LAB.with_mistake(name) for name in LAB.declared.mistakes}
    sources["skeleton"] = LAB.info.skeleton
    sources["Module() fails"] = edited(LAB.reference, {"Module] = {}": "Module] = nothing"})
    assert given_code_passes(LAB, sources) == set(sources)
