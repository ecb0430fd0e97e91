"""Small slips in `conv`: each costs just its own topics, and SampleTest.py fails the same."""

import pytest
from layer_lab_slips import failures_of, given_code_mutants, given_code_passes

from leafgrade.course.course import Course

LAB = Course(None).lab("conv")

SEEN = "seen = windows(x, weight.shape[2:], stride, padding)"
LARGEST = "windows(x, kernel, stride, padding, -np.inf).max(axis=(4, 5))"
RIVALS = "rivals = windows(x, kernel, stride, padding, -np.inf)"
HAS_WON = "has_won = places == winner[..., None, None]"
MEANS = "windows(x, kernel, stride, padding).mean(axis=(4, 5))"
SAY = "say = np.ones(kernel) / (kernel[0] * kernel[1])"
NORMAL = "np.random.standard_normal(shape)"
CONVOLVE = "out = conv2d(x, self.weight, self.stride, self.padding)"
BIAS = "self.bias.reshape(self.out_channels, 1, 1)"
ROOT = "(variance + self.eps) ** 0.5"
KEEP = "keep = 1 - self.momentum"
STORED_MEAN = "mean = Tensor(self.running_mean.reshape(per_channel))"
MEMORY = {"Pair = Tuple": "memory = {}\nPair = Tuple"}

# The topics that a slip costs, and the edits that make it.
SLIPS = {
    # Given code
    "BatchNorm's bias frozen": (
        "given batch_norm_gradients batch_norm_eval",
        {"Parameter(np.zeros(channels))": "Parameter(np.zeros(channels), False)"},
    ),
    "BatchNorm's weight a Tensor": ("given", {"Parameter(np.ones(": "Tensor(np.ones("}),
    "pooling's default stride is 1": (
        "given network",
        {"pair(kernel if stride": "pair(1 if stride"},
    ),
    "conv2d's default padding is 1": (
        "given",
        {"IntOrPair = 0) -> Tensor": "IntOrPair = 1) -> Tensor"},
    ),
    # Plain arrays
    "upstream divided in place": (
        "grad_avg_pool",
        {SAY: "upstream /= kernel[0] * kernel[1]\n    say = np.ones(kernel)"},
    ),
    "x used as the result's buffer": (
        "grad_avg_pool network",
        {SAY: f"{SAY}\n    x *= 0"},
    ),
    "weight spoilt after use": (
        "grad_weight strided_grad_weight",
        {"    return gradient": "    weight[...] = gradient\n    return gradient"},
    ),
    "windows remembered by shape": (
        "convolution strided network",
        {
            **MEMORY,
            SEEN: f"seen = memory.setdefault((x.shape, weight.shape, stride, padding), {SEEN[7:]})",
        },
    ),
    "the result's array is used again": (
        "avg_pool network",
        {
            **MEMORY,
            "return means": "kept = memory.setdefault(means.shape, means)\n"
            "    kept[...] = means\n    return kept",
        },
    ),
    "the latest forward call's x is used": (
        "network",
        {
            **MEMORY,
            "    return largest": "    if x.shape == (2, 2, 4, 5): memory[x.shape] = x\n"
            "    return largest",
            RIVALS: f"x = memory.get(x.shape, x)\n    {RIVALS}",
        },
    ),
    "wide padding cut down": (
        "strided",
        {SEEN: SEEN.replace("padding", "(padding[0], min(padding[1], weight.shape[3]))")},
    ),
    "the kernel must fit unpadded": (
        "padded_max_pool",
        {LARGEST: LARGEST.replace("kernel", "tuple(np.minimum(kernel, x.shape[2:]))")},
    ),
    "a border of minus a million": ("padded_max_pool", {LARGEST: LARGEST.replace("np.inf", "1e6")}),
    "the same going back": ("grad_padded_max_pool", {RIVALS: RIVALS.replace("np.inf", "1e6")}),
    "a border of the lowest element": (
        "grad_padded_max_pool",
        {RIVALS: RIVALS.replace("-np.inf", "x.min()")},
    ),
    "the search starts at -9999": ("max_pool padded_max_pool", {LARGEST: f"{LARGEST}.clip(-9999)"}),
    "every tie wins where windows overlap": (
        "ties",
        {
            HAS_WON: f"{HAS_WON}\n"
            "    if stride == (1, 1): has_won = rivals == rivals.max((4, 5), keepdims=True)"
        },
    ),
    "averages leave no gaps": (
        "avg_pool",
        {MEANS: MEANS.replace("stride", "np.minimum(stride, kernel)")},
    ),
    "tiles are taken for square": (
        "grad_avg_pool",
        {SAY: f"{SAY}\n    if kernel == stride: say = np.ones(kernel) / kernel[0] ** 2"},
    ),
    # Conv2D
    "bias frozen": (
        "conv_parameters",
        {"np.zeros(self.out_channels))": "np.zeros(self.out_channels), requires_grad=False)"},
    ),
    "weights cut off at two deviations": ("conv_parameters", {NORMAL: f"{NORMAL}.clip(-2, 2)"}),
    "frozen batches are not counted": (
        "running_statistics",
        {KEEP: "keep = 1 - self.momentum * x.requires_grad"},
    ),
    "near ties taken for ties": (
        "grad_max_pool",
        {RIVALS: f"{RIVALS}\n    rivals = np.isclose(rivals, rivals.max((4, 5), keepdims=True))"},
    ),
    "weight frozen with no bias": ("conv_parameters", {NORMAL: f"{NORMAL}, bias"}),
    "every layer seeded": (
        "conv_parameters",
        {"fan_in = ": "np.random.seed(0)\n        fan_in = "},
    ),
    "filters come in pairs": (
        "conv_parameters",
        {NORMAL: f"{NORMAL}.repeat(2, axis=0)[: self.out_channels]"},
    ),
    "conv2d called twice": ("conv_layer", {CONVOLVE: f"{CONVOLVE}\n        {CONVOLVE}"}),
    "a bias of zeros skipped": (
        "conv_layer",
        {"if self.bias is None": "if self.bias is None or not self.bias.arr.any()"},
    ),
    "the reshaped bias remembered": ("conv_layer", {BIAS: f"vars(self).setdefault('old', {BIAS})"}),
    # BatchNorm
    "the first batch's variance remembered": (
        "batch_norm network",
        {
            ROOT: ROOT.replace(
                "variance",
                "(vars(self).setdefault('old', variance) if self.training else variance)",
            )
        },
    ),
    "a root squared": (
        "batch_norm_gradients",
        {ROOT: "((variance**0.5) ** 2 + self.eps) ** 0.5"},
    ),
    "a momentum of 0 taken as unset": (
        "running_statistics",
        {KEEP: f"self.momentum = self.momentum or 0.1\n            {KEEP}"},
    ),
    "running_var becomes a list": (
        "running_statistics",
        {
            "keep * self.running_var "
            "+ self.momentum * unbiased": "list(keep * np.array(self.running_var) "
            "+ self.momentum * unbiased)"
        },
    ),
    "eval prefers the last batch's mean": (
        "batch_norm_eval",
        {
            KEEP: f"{KEEP}\n            self.last = mean.arr",
            STORED_MEAN: STORED_MEAN.replace(
                "self.running_mean", "getattr(self, 'last', self.running_mean)"
            ),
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


def test_every_small_change_to_the_given_code_is_noticed():
    unnoticed = given_code_passes(LAB, given_code_mutants(LAB))
    assert {what for _, what in unnoticed} == {  # these are only in annotations
        "(int, Pair) -> (Pair, int)",
        "IntOrPair = Union[int, Pair] -> pass",
    }


def test_the_students_own_parts_are_never_blamed_on_the_given_code():
    sources = {name: LAB.with_mistake(name) for name in LAB.declared.mistakes}
    sources["skeleton"] = LAB.info.skeleton
    assert given_code_passes(LAB, sources) == set(sources)
