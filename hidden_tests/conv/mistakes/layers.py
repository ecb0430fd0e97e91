"""The mistakes of Conv2D and BatchNorm."""

from ..lab import lab
from . import signs

# The pieces of the reference that the wrong solutions replace.
ADD_BIAS = "out + self.bias.reshape(self.out_channels, 1, 1)"
STANDARD = "standard = (x - mean) / (variance + self.eps) ** 0.5"
SCALE, SHIFT = "self.weight.reshape(per_channel)", "self.bias.reshape(per_channel)"
NEW_MEAN = "keep * self.running_mean + self.momentum * mean.arr.flatten()"
NEW_VAR = "keep * self.running_var + self.momentum * unbiased"
IN_EVAL = "        else:\n"

# Conv2D

lab.mistake(
    "not-a-parameter",
    "The weight or the bias is no Parameter",
    "parameters() finds only Parameters, so an optimiser would never move a plain Tensor.",
    edits={"self.weight = Parameter(np.sqrt": "self.weight = Tensor(np.sqrt"},
    sign=signs.not_registered,
)
lab.mistake(
    "parameter-frozen",
    "The weight or the bias is frozen",
    "A Parameter made with requires_grad=False gets no gradient, so the layer never learns it.",
    edits={"np.zeros(self.out_channels))": "np.zeros(self.out_channels), requires_grad=False)"},
    examples=["parameters"],
)
lab.mistake(
    "weight-shape",
    "The weight has the wrong shape",
    "Unlike Linear's, it has the output first: filters, input channels, height, width.",
    edits={"(self.out_channels, self.in_channels, *": "(self.in_channels, self.out_channels, *"},
    sign=signs.wrong_part("parameters", "weight.shape"),
)
lab.mistake(
    "not-he-normal",
    "The first weights are not He normal",
    """They are drawn from a normal distribution around 0. Its standard deviation depends on how
    many numbers go into one output: the channels and the kernel's whole area.""",
    edits={"2 / fan_in": "2 / self.in_channels"},
    sign=signs.not_he_normal,
)
lab.mistake(
    "weights-repeated",
    "The same first weights are used again",
    """Filters that start alike learn alike. Each weight of each new layer needs a draw of its own,
    from a generator that is not seeded again.""",
    edits={"np.random.standard_normal": "np.random.RandomState(0).standard_normal"},
    sign=signs.weights_repeated,
)
lab.mistake(
    "bias-always-made",
    "bias=False still makes a bias",
    "A layer that wants no bias has None in its place.",
    edits={" if bias else None": ""},
    examples=["unwanted bias"],
)
lab.mistake(
    "missing-bias-used",
    "forward uses a bias that is None",
    "A layer made with bias=False has nothing to add.",
    edits={"out if self.bias is None else ": ""},
    sign=signs.no_bias_crashes,
)
lab.mistake(
    "settings-not-passed",
    "Conv2D does not pass on its stride and padding",
    "conv2d knows nothing of the layer. Unless it is told, it uses a stride of 1 and no padding.",
    edits={"self.weight, self.stride, self.padding)": "self.weight)"},
    examples=["settings"],
)
lab.mistake(
    "bias-on-wrong-axis",
    "The bias is added along the width",
    "Broadcasting lines shapes up from the right, so a bare vector meets an image's columns.",
    edits={ADD_BIAS: "out + self.bias"},
    sign=signs.bias_on_wrong_axis,
)
lab.mistake(
    "parameter-cut-off",
    "A parameter is cut off from the graph",
    """A new Tensor made from a parameter's .arr is a new leaf, and the gradient stops there.
    Reshape the parameter itself.""",
    edits={
        ADD_BIAS: "out + Tensor(self.bias.arr.reshape(-1, 1, 1))",
        SCALE: "Tensor(self.weight.arr.reshape(per_channel))",
    },
    sign=signs.parameter_cut_off,
)

# BatchNorm

lab.mistake(
    "batch-axis-only",
    "The statistics are taken over the images alone",
    "A channel has one mean and one variance, over all its rows and columns in all the images.",
    edits={
        STANDARD: "if self.training:\n            mean = x.mean(axis=0)\n"
        f"            variance = ((x - mean) ** 2).mean(axis=0)\n        {STANDARD}"
    },
    examples=["standardise"],
)
lab.mistake(
    "channels-mixed",
    "The channels are not kept apart",
    "One channel comes out right, but two do not. Each has its own statistics and parameters.",
    edits={"x.mean(axis=(0, 2, 3), keepdims=True)": "x.mean() + Tensor(np.zeros(per_channel))"},
    sign=signs.channels_mixed,
)
lab.mistake(
    "no-square-root",
    "The input is divided by the variance",
    "To bring the spread to 1, divide by the standard deviation.",
    edits={" ** 0.5": ""},
    examples=["standardise"],
)
lab.mistake(
    "unbiased-in-training",
    "The batch is standardised with the unbiased variance",
    "Only running_var takes the unbiased variance. The batch itself is divided by the biased one.",
    edits={IN_EVAL: f"            variance = variance * (count / (count - 1))\n{IN_EVAL}"},
    examples=["standardise"],
)
lab.mistake(
    "eps-outside-root",
    "eps is added after the square root",
    "It is added to the variance, under the root. That matters where the variance is small.",
    edits={"(variance + self.eps) ** 0.5": "(variance**0.5 + self.eps)"},
    examples=["eps"],
)
lab.mistake(
    "eps-ignored",
    "The layer's eps is not used",
    "A channel can be constant, and self.eps is what keeps the division safe.",
    edits={"variance + self.eps": "variance"},
    examples=["eps"],
)
lab.mistake(
    "not-scaled-and-shifted",
    "weight and bias are not applied",
    "After standardising, each channel is multiplied by its weight, and its bias is added.",
    edits={f" * {SCALE} + {SHIFT}": ""},
    examples=["scale and shift"],
)
lab.mistake(
    "statistics-held-constant",
    "The batch's statistics are treated as constants",
    """Changing one element of x also moves its channel's mean and variance. Statistics computed
    from x.arr are outside the graph, so that part of the gradient is lost.""",
    edits={
        STANDARD: f"mean, variance = Tensor(mean.arr), Tensor(variance.arr)\n        {STANDARD}"
    },
    examples=["gradients"],
)
lab.mistake(
    "running-misshapen",
    "A running statistic is no longer a vector",
    "running_mean and running_var stay plain numpy arrays, with one number for each channel.",
    edits={"mean.arr.flatten()": "mean.arr"},
    sign=signs.statistics_misshapen,
)
lab.mistake(
    "running-not-updated",
    "The running statistics never change",
    "Each batch in training must move them, or eval has nothing to go by.",
    edits={NEW_MEAN: "self.running_mean", NEW_VAR: "self.running_var"},
    examples=["one batch"],
)
lab.mistake(
    "momentum-reversed",
    "The momentum weighs the old value",
    "Here, as in PyTorch, momentum is the share of the new batch: 0.1 keeps 90% of the old value.",
    edits={NEW_MEAN: "self.momentum * self.running_mean + keep * mean.arr.flatten()"},
    examples=["one batch"],
)
lab.mistake(
    "running-var-biased",
    "running_var takes the biased variance",
    "It estimates the variance of data yet to come, so its sum of squares is divided by one less.",
    edits={" * count / (count - 1)": ""},
    examples=["one batch"],
)
lab.mistake(
    "batch-statistics-in-eval",
    "The batch's statistics are used in eval",
    """In eval, the answer for one image must not depend on the others in its batch. That is what
    the running statistics are kept for.""",
    edits={"if self.training:": "if True:"},
    sign=signs.batch_statistics_in_eval,
)
lab.mistake(
    "running-updated-in-eval",
    "The running statistics change in eval",
    "Testing a model must not change it. Only training moves them.",
    edits={
        STANDARD: "if not self.training:\n"
        f"            self.running_mean = self.running_mean + x.arr.mean()\n        {STANDARD}"
    },
    sign=signs.statistics_move_in_eval,
    follows=["batch-statistics-in-eval"],
)
