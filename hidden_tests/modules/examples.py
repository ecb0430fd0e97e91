"""The ungraded cases of `modules`: small examples that each isolate a cause, and the advisories."""

import numpy as np

from leafgrade.authoring import Case

from . import cases
from .cases import PRINTED, network
from .lab import lab
from .probes import dropout, new_weights, script, two_modules


def array(*items):
    return np.array(items, dtype=float)


def examples(topic, hint, cases):
    for name, case in cases.items():
        lab.example(name, case, topic, hint)


# Module

WEIGHT, BIAS = "net.weight = Parameter([1])", "net.bias = Parameter([2])"
CHILD = ["net.head = Module()", "net.head.gain = Parameter([3])"]
GRANDCHILD = ["net.head.body = Module()", "net.head.body.shift = Parameter([4])"]
CHAIN = [CHILD[0], GRANDCHILD[0]]
FLAGS = "[m.training for m in (net, net.head, net.head.body)]"

examples(
    "members",
    "Each module keeps track of its own members, and only a Parameter or a Module is one.",
    {
        # With no inputs it is the smallest, so it runs before any other can fill a shared registry.
        "two modules": Case(two_modules),
        "own": network("a module with two parameters", [WEIGHT, BIAS]),
        "read back": network("reading an attribute", [WEIGHT], "net.weight.arr"),
        "plain tensor": network("a module with a Tensor", [WEIGHT, "net.mask = Tensor([5])"]),
        "equal values": network("equal parameters", [WEIGHT, "net.bias = Parameter([1])"]),
    },
)
examples(
    "replacing",
    "Every assignment and every del can end a membership.",
    {
        "set to None": network("net.bias = None", [WEIGHT, BIAS, "net.bias = None"]),
        "deleted": network("del net.bias", [WEIGHT, BIAS, "del net.bias"]),
        "replaced": network("a new weight", [WEIGHT, "net.weight = Parameter([2])"]),
        "child to None": network("net.head = None", [WEIGHT, *CHILD, "net.head = None"]),
    },
)
examples(
    "nested",
    "A child has parameters and children of its own, and their names may be its parent's too.",
    {
        "child": network("a module with a child", [WEIGHT, *CHILD]),
        "grandchild": network("a module with a grandchild", [WEIGHT, *CHILD, *GRANDCHILD]),
        "same names": network(
            "two parameters named weight", [WEIGHT, *CHILD, "net.head.weight = Parameter([2])"]
        ),
    },
)
examples(
    "shared",
    "What matters is whether it is the same object, by whichever path it was found.",
    {
        "shared parameter": network("one parameter, two names", [WEIGHT, "net.twin = net.weight"]),
        "shared child": network("one child, two names", [*CHILD, "net.twin = net.head"]),
    },
)
examples(
    "counting",
    "A 2x3 parameter holds six numbers.",
    {
        "count": network(
            "num_parameters", ["net.weight = Parameter(np.ones((2, 3)))"], "net.num_parameters()"
        )
    },
)
examples(
    "to_dict",
    "A key is the whole path, with dots. A value is a numpy array that later changes do not touch.",
    {
        "paths": network("to_dict", [WEIGHT, *CHILD], "sorted(net.to_dict())"),
        "saved": network(
            "to_dict, then a change",
            [WEIGHT, "saved = net.to_dict()", "net.weight.arr += 10"],
            "saved['weight']",
        ),
    },
)
examples(
    "modes",
    "The mode must reach every depth, and both methods return the module.",
    {
        "eval": network("net.eval()", [*CHAIN, "net.eval()"], FLAGS),
        "train": network(
            "net.train()",
            [
                *CHAIN,
                "net.training = net.head.training = net.head.body.training = False",
                "net.train()",
            ],
            FLAGS,
        ),
        "returned": network("what train returns", [], "net.train() is None"),
    },
)
examples(
    "printing",
    "Compare with the handout, space by space. A child's own lines move in with it.",
    {
        "repr": network("repr", CHAIN[:1], PRINTED),
        "deep repr": network("repr", CHAIN, PRINTED),
    },
)

# Layers

X, G = array([1, 2, 6], [4, -2, 1]), array([1, -2, 4], [3, 5, -1])
W, B = array(2, 3, -1), array(1, 5, 2)
LINEAR = {"X": array([1, 2]), "W": array([1, 2, 3], [4, -5, 6]), "G": G[:1]}

examples(
    "new_linear",
    "",
    {
        "new": cases.new_linear(2, 3),
        "new, no bias": cases.new_linear(2, 3, bias=False),
        "weights": Case(new_weights, fan_in=20, fan_out=300),
    },
)
examples(
    "linear",
    "Compute with the tensors themselves, so that the engine records it. The bias may be None.",
    {"linear": cases.linear(**LINEAR, B=B), "no bias": cases.linear(**LINEAR)},
)
examples(
    "layer_norm",
    "",
    {
        "norm": cases.layer_norm(X=X),
        "norm, scaled": cases.layer_norm(X=X, W=W, B=B),
        "norm, eps": cases.layer_norm(4, X=X),
        "norm, 3 axes": cases.layer_norm(X=array([[1, 3], [8, 4]])),
    },
)
examples(
    "layer_norm_back",
    "Changing one element changes its row's mean and variance, and so the whole row.",
    {"norm back": cases.layer_norm(X=X, G=G)},
)
examples("dropping", "", {"dropout": Case(dropout, p=0.25, shape=(60, 100))})
examples(
    "resting",
    "",
    {"resting": cases.resting_dropout(0.25, [], ["layer(Tensor(np.ones((20, 20)))).arr.min()"])},
)
examples("relu", "", {"relu": cases.relu(X=array(2, -3), G=array(4, 5))})
examples(
    "sequential",
    "",
    {
        "in order": cases.sequential("add_one, double", X=array(3), G=array(1)),
        "listed twice": cases.sequential("double, double", X=array(3), G=array(1)),
    },
)

# Losses

examples("mse", "", {"mse": cases.mse(3, X=X, T=G)})
examples("cross_entropy", "", {"entropy": cases.cross_entropy(10, X=X, labels=np.array([1, 0]))})
examples(
    "large_logits",
    "exp(1000) is infinite and exp(-1000) is 0. Neither may reach a division or a logarithm.",
    {
        "high": cases.cross_entropy(1, X=array([1000, 999]), labels=np.array([1])),
        "rows apart": cases.cross_entropy(
            1, X=array([500, 499], [-500, -499]), labels=np.array([1, 0])
        ),
        "unlikely": cases.cross_entropy(1, X=array([0, -1000]), labels=np.array([1])),
    },
)
# Evidence only: exp(-720) is still above 0, while exp(720) is infinite.
lab.example("less unlikely", cases.cross_entropy(1, X=array([0, -720]), labels=np.array([1])))

# Optimisers

ONE = {"A": array(5), "GA": array([2])}
examples("sgd", "", {"sgd": cases.steps("SGD", "lr=0.5", **ONE)})
examples("zero_grad", "", {"zero_grad": cases.cleared(A=array(1, 2), B=array(3))})
examples(
    "adam",
    "Follow the handout's formulas on paper. The first step has t = 1.",
    {
        "first step": cases.steps("Adam", "lr=1", **ONE),
        "tiny gradient": cases.steps("Adam", "lr=1", A=array(5), GA=array([1e-6])),
        "second step": cases.steps("Adam", "lr=1", A=array(5), GA=array([2], [-6])),
    },
)
examples(
    "adam_for_many",
    "",
    {"two parameters": cases.steps("Adam", "lr=1", **ONE, B=array(5), GB=array([-6]))},
)

# Together

# The module built by hand shows whether parameters() reaches children at all.
examples(
    "whole_model",
    "A layer is a child only once it has been assigned to an attribute of its own.",
    {
        "in a Sequential": network(
            "one layer, in a Sequential and in a module built by hand",
            ["net.head = head = Module()", "head.gain = Parameter([3])"],
            "[len(list(m.parameters())) for m in (Sequential(head), net)]",
        ),
        "163": Case(
            script,
            title="the handout's model",
            lines=["net = Sequential(Linear(4, 16), LayerNorm(16), Dropout(), Linear(16, 3))"],
            watch=["net.num_parameters()"],
        ),
    },
)

# Advisories

lab.advisory(
    "A layer or a loss changes the array of its input, which the caller may still need.",
    Case(
        script,
        title="the input, after each layer and loss has seen it",
        lines=[
            "x = Tensor(X)",
            "Linear(3, 2)(x), LayerNorm(3)(x), Dropout()(x), ReLU()(x)",
            "mse_loss(x, x * 2), cross_entropy(x, np.array([1, 0]))",
        ],
        watch=["x.arr"],
        X=X,
    ),
)
