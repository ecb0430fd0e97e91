"""Mistakes in the layers."""

from ..lab import lab
from . import signs
from .signs import near, shows

# The pieces of the reference that the wrong solutions replace.
SPREAD = "np.sqrt(2 / (in_features + out_features))"
NORMAL = "np.random.randn(in_features, out_features)"
AFFINE = "product if self.bias is None else product + self.bias"
MEAN = "x.mean(axis=-1, keepdims=True)"
VARIANCE = "(centred**2).mean(axis=-1, keepdims=True)"
ROOT = "(variance + self.eps) ** 0.5"
KEPT = "np.random.random(x.shape) >= self.p"
XAVIER = (2 / 320) ** 0.5  # for the example "weights"

lab.mistake(
    "graph-cut",
    "The value is right, but no gradient comes back",
    """The engine records only operations on tensors. What is computed from `.arr` and wrapped in a
    new Tensor is a leaf, and backward stops there.""",
    edits={"product = x @ self.weight": "product = Tensor(x.arr @ self.weight.arr)"},
    sign=signs.graph_cut,
    also_in=["LayerNorm.forward", "ReLU.forward", "mse_loss", "cross_entropy"],
)

# Linear

lab.mistake(
    "weight-transposed",
    "Linear's weight has the shape (out, in)",
    "Some libraries store it that way. In this lab it has a row for each input feature.",
    edits={NORMAL: f"{NORMAL}.T", "x @ self.weight": "x @ self.weight.transpose()"},
    examples=["new"],
)
lab.mistake(
    "weight-not-parameter",
    "Linear's weight is no Parameter",
    "A plain Tensor is no member, so parameters() does not list it and it is never trained.",
    edits={"Parameter(spread": "Tensor(spread"},
    examples=["new"],
)
lab.mistake(
    "parameter-frozen",
    "Linear's weight or bias is frozen",
    "A Parameter made with requires_grad=False gets no gradient, so the layer never learns it.",
    edits={f"{NORMAL})": f"{NORMAL}, requires_grad=False)"},
    sign=signs.parameter_frozen,
)
lab.mistake(
    "wrong-spread",
    "Linear's first weights have the wrong spread",
    """Xavier's standard deviation depends on both sizes of the layer, and is the square root of the
    variance. With another, values grow or fade from layer to layer.""",
    edits={SPREAD: "np.sqrt(2 / in_features)"},
    sign=shows("weights", lambda got: not near(got["std"], XAVIER, 0.1)),
)
lab.mistake(
    "weights-not-normal",
    "Linear's first weights are not normally distributed",
    "None of them lies far from the mean. A uniform generator does that; a normal one has tails.",
    edits={NORMAL: "np.random.uniform(-3**0.5, 3**0.5, (in_features, out_features))"},
    sign=shows("weights", lambda got: got["std"] > 0 and got["beyond_two_stds"] < 0.001),
)
lab.mistake(
    "bias-always-made",
    "Linear makes a bias although none is wanted",
    "With bias=False the attribute `bias` is None. Zeros would be trained like any other bias.",
    edits={" if bias else None": ""},
    examples=["new, no bias"],
)
lab.mistake(
    "missing-bias-added",
    "Linear adds a bias that is None",
    "A layer made with bias=False has nothing to add.",
    edits={AFFINE: "product + self.bias"},
    examples=["no bias"],
)
lab.mistake(
    "bias-unused",
    "Linear leaves out its bias",
    "The bias starts as zeros, so this shows only once it should have been trained.",
    edits={AFFINE: "product"},
    examples=["linear"],
)

# LayerNorm

lab.mistake(
    "statistics-constant",
    "LayerNorm treats its mean and variance as constants",
    """The result is right, but the gradient is not. Both statistics come from the input, so part
    of its gradient flows through them. Taking them from `.arr` hides that from the engine.""",
    edits={MEAN: f"Tensor({MEAN}.arr)", VARIANCE: f"Tensor({VARIANCE}.arr)"},
    examples=["norm back"],
)
lab.mistake(
    "variance-constant",
    "LayerNorm treats its variance as a constant",
    "The variance depends on the input, so it, and its root, must be computed with tensors.",
    edits={VARIANCE: f"Tensor({VARIANCE}.arr)"},
    examples=["norm back"],
)
lab.mistake(
    "variance-unbiased",
    "LayerNorm uses the unbiased variance",
    "A row is not a sample of something larger: the squares are divided by their number, n.",
    edits={VARIANCE: f"{VARIANCE} * (self.size / (self.size - 1))"},
    examples=["norm"],
)
lab.mistake(
    "variance-not-rooted",
    "LayerNorm divides by the variance",
    "A row gets a spread of 1 when it is divided by its standard deviation.",
    edits={ROOT: "(variance + self.eps)"},
    examples=["norm"],
)
lab.mistake(
    "norm-eps-outside-root",
    "LayerNorm adds eps after taking the root",
    "In LayerNorm eps is added to the variance. That keeps the root's own slope finite.",
    edits={ROOT: "(variance**0.5 + self.eps)"},
    examples=["norm, eps"],
)
lab.mistake(
    "norm-eps-unused",
    "LayerNorm does not use its eps",
    "The layer's own `eps` keeps a row of equal values from causing a division by zero.",
    edits={ROOT: "variance**0.5"},
    examples=["norm, eps"],
)
lab.mistake(
    "norm-across-rows",
    "LayerNorm takes its statistics across the batch",
    "Each row is standardised on its own, along the last axis, whatever the other rows hold.",
    edits={MEAN: MEAN.replace("-1", "0"), VARIANCE: VARIANCE.replace("-1", "0")},
    examples=["norm"],
)
lab.mistake(
    "norm-not-scaled",
    "LayerNorm leaves out its weight and bias",
    "They start as ones and zeros, so this shows only once they should have been trained.",
    edits={" * self.weight + self.bias": ""},
    examples=["norm, scaled"],
)

# Dropout. The example "dropout" has p = 0.25.

lab.mistake(
    "dropout-unscaled",
    "Dropout does not scale what it keeps",
    """Dropping lowers the expected value of each element, so later layers would see larger inputs
    in eval mode than they were trained on. What is kept must make up for what is dropped.""",
    edits={"kept / (1 - self.p)": "kept"},
    sign=shows("dropout", lambda got: got["dropped"] > 0 and got["kept_times"] == [1]),
)
lab.mistake(
    "dropout-scaled-by-p",
    "Dropout divides by p",
    "The scale must make up for the share that is kept. Only at p = 0.5 is that share p.",
    edits={"kept / (1 - self.p)": "kept / self.p"},
    sign=shows("dropout", lambda got: got["kept_times"] == [4] and got["dropped"] < 0.5),
)
lab.mistake(
    "dropout-keeps-p",
    "Dropout keeps a share of p",
    "p is the probability that an element is dropped, not that it is kept.",
    edits={KEPT: KEPT.replace(">=", "<")},
    sign=shows("dropout", lambda got: near(got["dropped"], 0.75)),
)
lab.mistake(
    "dropout-mask-repeated",
    "Dropout repeats its mask",
    """The same elements are dropped in every call, or along a whole row or column. Each element
    needs a draw of its own each time, from a generator that is not seeded again.""",
    edits={KEPT: KEPT.replace("np.random", "np.random.RandomState(0)")},
    sign=shows("dropout", lambda got: 0 < got["dropped"] == got["both_dropped"] < 1),
)
lab.mistake(
    "dropout-in-eval",
    "Dropout still drops in eval mode",
    "A trained model should give the same answer every time. The layer must look at `training`.",
    edits={"if not self.training:": "if False:"},
    examples=["resting"],
)
lab.mistake(
    "dropout-scales-in-eval",
    "Dropout scales in eval mode",
    "In this lab all the scaling is done in training, and eval mode changes nothing.",
    edits={"training:\n            return x": "training:\n            return x * (1 - self.p)"},
    examples=["resting"],
)

# Sequential

lab.mistake(
    "layers-not-chained",
    "Sequential gives every layer the original input",
    "Each layer works on the result of the one before it.",
    edits={"x = layer(x)\n        return x": "out = layer(x)\n        return out"},
    examples=["in order"],
)
lab.mistake(
    "layers-not-registered",
    "Sequential's layers are not its children",
    """A list or tuple is no member, whatever it holds. So the layers run, but parameters() and
    eval() never find them, and the model does not learn.""",
    edits={"setattr(self, str(place), layer)": "pass"},
    examples=["in a Sequential"],
)
