"""Partial credit and diagnosis in the conv lab, on files unlike its reference."""

import pytest
from submissions import graded

from leafgrade.course.course import Course
from leafgrade.course.solutions import completed, edited

LAB = Course(None).lab("conv")
LOOPS = dict(LAB.solutions(LAB.files.right_solutions))["slices_in_float32"]

# A part left blank, and the topics that it costs besides the whole network.
BLANKS = {
    "def conv2d_forward": "convolution strided",
    "def conv2d_grad_weight": "grad_weight strided_grad_weight",
    "def conv2d_grad_x": "grad_x strided_grad_x",
    "def max_pool_forward": "max_pool padded_max_pool",
    "def max_pool_grad": "grad_max_pool grad_padded_max_pool ties",
    "def avg_pool_forward": "avg_pool",
    "def avg_pool_grad": "grad_avg_pool",
    "class Conv2D:\n    def make_parameters": "conv_parameters",
    "class Conv2D:\n    def forward": "conv_layer",
    "class BatchNorm:\n    def forward": (
        "batch_norm batch_norm_gradients running_statistics batch_norm_eval"
    ),
}

CROP = {"-padding[0] or None": "-padding[0]", "-padding[1] or None": "-padding[1]"}
FLIP = {"columns] * weight[o])": "columns] * weight[o, :, ::-1, ::-1])"}
TIES = {"[winner] += upstream[at]": " += upstream[at] * (xp[n, c, rows, columns] == top)"} | {
    "winner = np.unravel_index(np.argmax(xp[n, c, rows, columns]), kernel)": (
        "top = xp[n, c, rows, columns].max()"
    )
}
BORDER = {"pool(pad(x, padding, -1e9)": "pool(pad(x, padding)"}
EVAL = {"if self.training:": "if True:"}
# Edits of the loop-written solution, and all the mistakes that must be named.
SLIPS = [
    (CROP, "empty-crop"),
    (FLIP, "kernel-flipped"),
    (TIES, "every-tie-wins"),
    (BORDER, "zero-border-wins"),
    ({"grad = pad(x, padding, -1e9)": "grad = pad(x, padding)"}, "zero-border-wins"),
    (EVAL, "batch-statistics-in-eval running-updated-in-eval"),
    (
        {"+= upstream[at] * weight[o]": "= upstream[at] * weight[o]"},
        "overlap-overwritten",
    ),
    ({"[winner] +=": "[winner] ="}, "overlap-overwritten"),
    ({"grad[o] +=": "grad[o] ="}, "last-use-only"),
    (
        {"(padding[0],) * 2, (padding[1],) * 2": "(padding[1],) * 2, (padding[0],) * 2"},
        "sides-swapped",
    ),
    ({"j * stride[1] + kernel[1]": "j * stride[1] + kernel[0]"}, "sides-swapped"),
    ({"kernel[0] + 1, stride[0]": "kernel[0] + stride[0], stride[0]"}, "left-over-mishandled"),
    ({"/ np.prod(kernel)": ""}, "average-not-divided"),
    (
        {"stride):\n        grad[n, :": "(1, 1)):\n        grad[n, :"},
        "stride-ignored-going-back",
    ),
    ({"out + self.bias.reshape(1, -1, 1, 1)": "out + self.bias"}, "bias-on-wrong-axis"),
    ({"normal(0, std, shape)": "uniform(-std, std, shape)"}, "not-he-normal"),
    ({" / (1 - 1 / size)": ""}, "running-var-biased"),
    (
        FLIP | TIES | BORDER | EVAL,
        "kernel-flipped every-tie-wins zero-border-wins batch-statistics-in-eval "
        "running-updated-in-eval",
    ),
    (CROP | FLIP | BORDER, "empty-crop kernel-flipped zero-border-wins"),
]


@pytest.fixture(scope="module")
def rows(leafgrade, tmp_path_factory):
    blank = "{}(*arguments): raise NotImplementedError\n"
    files = {part: completed(LAB.reference, blank.format(part)) for part in BLANKS}
    files |= {number: edited(LOOPS, edits) for number, (edits, _) in enumerate(SLIPS)}
    return graded(leafgrade, tmp_path_factory.mktemp("conv"), files, "--lab", "conv")


@pytest.mark.parametrize("part", BLANKS)
def test_a_blank_part_costs_only_its_own_topics(rows, part):
    lost = {topic for topic in LAB.declared.topics if not float(rows[part][f"topic:{topic}"])}
    assert lost == {*BLANKS[part].split(), "network"}
    assert rows[part]["mistakes"] == "not-written"


@pytest.mark.parametrize("number", range(len(SLIPS)))
def test_slips_in_loops_are_named(rows, number):
    assert set(rows[number]["mistakes"].split()) == set(SLIPS[number][1].split())
    assert 40 <= float(rows[number]["score"]) < 100
