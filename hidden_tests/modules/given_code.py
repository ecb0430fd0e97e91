"""Checks of the given code. They pass whatever the student's own parts do, even on the skeleton."""

from leafgrade.authoring import Case

from .lab import lab
from .probes import layer, signatures

CHANGED = "The given code does not behave as it does in the skeleton. Please leave it as it is."


def check(title, lines, watch):
    lab.advisory(CHANGED, Case(layer, title=title, lines=lines, watch=watch), given=True)


check(
    "the given parts of Module and Parameter",
    [
        "class Pair(Module):",
        "    def forward(self, a, b): return a - b",
        "w, refused = Parameter([1]), False",
        "try: Module()(w)",
        "except NotImplementedError: refused = True",
    ],
    [
        "(Pair()(5, b=2), Pair().training, Pair().extra_repr(), refused)",
        "(isinstance(w, Tensor), isinstance(Tensor([1]), Parameter))",
        "(w.requires_grad, Parameter([1], False).requires_grad)",
    ],
)
# Numbers are compared as text, or exactly, since the tolerance would hide a change of eps.
check(
    "a new LayerNorm and a new Dropout",
    [
        "norm, drop, refused = LayerNorm(3, 1e-7), Dropout(0.25), []",
        "for p in (-0.001, 0, 0.999, 1, 2):",
        "    try: Dropout(p)",
        "    except ValueError: refused.append(str(p))",
    ],
    [
        "(norm.weight.arr == 1, norm.bias.arr == 0)",
        "[isinstance(p, Parameter) and p.requires_grad for p in (norm.weight, norm.bias)]",
        "(norm.size, str(norm.eps), norm.extra_repr(), norm.training)",
        "(str(drop.p), drop.extra_repr(), drop.training, refused)",
    ],
)
check(
    "the first lines of each __init__",
    [
        "def begun(kind, *arguments):  # Your own part of __init__ need not work yet.",
        "    made = object.__new__(kind)",
        "    try: made.__init__(*arguments)",
        "    except Exception: pass",
        "    return made",
        "ws = [Parameter([1]), Parameter([2], False)]",
        "linear, sgd = begun(Linear, 2, 3), SGD(iter(ws), 1e-4)",
        "adam = begun(Adam, ws, 2e-4, 0.5, 0.75, 1e-7)",
        "layers = [linear, LayerNorm(2), Dropout(), ReLU(), begun(Sequential)]",
    ],
    [
        "(linear.in_features, linear.out_features, linear.extra_repr())",
        "[isinstance(m, Module) and set(vars(m)) >= set(vars(Module())) for m in layers]",
        "[isinstance(o, Optimiser) and o.parameters == ws for o in (sgd, adam)]",
        "str((sgd.lr, adam.lr, adam.beta1, adam.beta2, adam.eps))",
    ],
)
# Further arguments after these do no harm.
ARGUMENTS = {
    "Module.train": 2,
    "Linear.__init__": 4,
    "LayerNorm.__init__": 3,
    "Dropout.__init__": 2,
    **{f"{name}.forward": 2 for name in ("Linear", "LayerNorm", "Dropout", "ReLU", "Sequential")},
    "mse_loss": 2,
    "cross_entropy": 2,
    "Optimiser.__init__": 3,
    "Adam.__init__": 6,
}
lab.advisory(CHANGED, Case(signatures, counts=ARGUMENTS), given=True)
