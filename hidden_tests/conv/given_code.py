"""Checks of the given code. They pass whatever the student's own parts do, even on the skeleton."""

from leafgrade.authoring import Case

from . import probes
from .lab import lab

CHANGED = "The given code no longer behaves as it did in the skeleton. Please put it back."
IMAGES, FILTERS = (1, 2, 3, 4), (5, 2, 2, 3)


def check(probe, **inputs):
    lab.advisory(CHANGED, Case(probe, **inputs), given=True)


for operation, shapes, settings in [
    ("conv2d", [IMAGES, FILTERS], {"stride": (2, 3), "padding": (1, 0)}),
    ("conv2d", [IMAGES, FILTERS], {}),
    ("max_pool2d", [IMAGES], {"kernel": (2, 3), "stride": 1, "padding": (0, 1)}),
    ("max_pool2d", [IMAGES], {"kernel": (2, 3)}),
    ("avg_pool2d", [IMAGES], {"kernel": (2, 3), "stride": (3, 1), "padding": (1, 0)}),
    ("avg_pool2d", [IMAGES], {"kernel": 2}),
]:
    check(probes.given_operation, operation=operation, shapes=shapes, settings=settings)

# Each limit is tried from both sides, along the height and along the width.
CONVOLUTIONS = [  # filters, stride, padding
    ((1, 1, 2, 2), 1, 0),
    ((1, 3, 2, 2), 1, 0),
    ((1, 2, 2), 1, 0),
    ((1, 2, 1, 1), 1, 2),
    (FILTERS, (0, 1), 0),
    (FILTERS, (1, 0), 0),
    (FILTERS, 1, (1, -1)),
    ((1, 2, 7, 6), 1, (2, 1)),
    ((1, 2, 8, 6), 1, (2, 1)),
    ((1, 2, 7, 7), 1, (2, 1)),
]
POOLS = [  # kernel, stride, padding
    ((2, 4), 1, (1, 2)),
    ((4, 2), 1, (2, 1)),
    ((3, 4), 1, (2, 0)),
    ((4, 3), 1, (1, 2)),
    ((0, 1), 1, 0),
    (1, 0, 0),
]
check(
    probes.given_refusals,
    attempts=[
        *[("conv2d", [IMAGES, filters], settings) for filters, *settings in CONVOLUTIONS],
        *[("max_pool2d", [IMAGES], settings) for settings in POOLS],
        ("max_pool2d", [IMAGES[1:]], [1]),
        ("avg_pool2d", [(*IMAGES, 1)], [1]),
        ("avg_pool2d", [IMAGES], [4]),
    ],
)
check(probes.given_layers)

# Further arguments after these do no harm.
ARGUMENTS = {
    **dict.fromkeys(["conv2d_forward", "max_pool_forward", "avg_pool_forward"], 4),
    **dict.fromkeys(["conv2d_grad_weight", "conv2d_grad_x", "max_pool_grad", "avg_pool_grad"], 5),
    **dict.fromkeys(["conv2d", "max_pool2d", "avg_pool2d", "BatchNorm.__init__"], 4),
    **dict.fromkeys(["Conv2D.make_parameters", "Conv2D.forward", "BatchNorm.forward"], 2),
    "Conv2D.__init__": 7,
}
check(probes.signatures, counts=ARGUMENTS)
