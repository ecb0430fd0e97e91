"""The mistakes that only pooling has."""

from ..examples import AVG, AVG_GRAD, MAX, MAX_GRAD
from ..lab import lab
from . import signs
from .arrays import on

# The pieces of the reference that the wrong solutions replace.
LARGEST = "windows(x, kernel, stride, padding, -np.inf).max(axis=(4, 5))"
RIVALS = "rivals = windows(x, kernel, stride, padding, -np.inf)"
HAS_WON = "has_won = places == winner[..., None, None]"
MEANS = "windows(x, kernel, stride, padding).mean(axis=(4, 5))"
SAY = "np.ones(kernel) / (kernel[0] * kernel[1])"

TIED = "has_won = rivals == rivals.max(axis=(4, 5), keepdims=True)"
INSIDE = "windows(np.ones(x.shape), kernel, stride, padding)"

lab.mistake(
    "pooled-across-channels",
    "Pooling mixes images or channels",
    "A window is reduced over its height and width alone. Images and channels stay apart.",
    edits={
        LARGEST: f"{LARGEST}.max(axis=(0, 1)) * np.ones((*x.shape[:2], 1, 1))",
        MEANS: f"{MEANS}.mean(axis=(0, 1)) * np.ones((*x.shape[:2], 1, 1))",
    },
    examples=on([MAX, AVG], "channels", "images"),
)
lab.mistake(
    "maximum-starts-at-zero",
    "The search for a maximum starts from 0",
    "If every element of a window is negative, so is its largest.",
    edits={LARGEST: f"{LARGEST}.clip(0)"},
    sign=signs.starts_at_zero,
)
lab.mistake(
    "zero-border-wins",
    "A border of zeros beats negative elements in max pooling",
    "Padding only makes room for the window. In max pooling it must lose to every real element.",
    edits={LARGEST: LARGEST.replace("-np.inf", "0"), RIVALS: RIVALS.replace("-np.inf", "0")},
    sign=signs.zero_border_wins,
)
lab.mistake(
    "every-tie-wins",
    "Every tied maximum gets the whole gradient",
    """Three equal maxima then pass on three times what arrived. The output was taken from just one
    element: by this lab's rule, the first in reading order.""",
    edits={HAS_WON: TIED},
    examples=on([MAX_GRAD], "tie"),
)
lab.mistake(
    "ties-share",
    "Tied maxima share the gradient",
    "Some libraries do so. This lab, like PyTorch, gives it to the first in reading order.",
    edits={HAS_WON: f"{TIED}\n    has_won = has_won / has_won.sum(axis=(4, 5), keepdims=True)"},
    examples=on([MAX_GRAD], "tie"),
)
lab.mistake(
    "last-tie-wins",
    "The last of the tied maxima gets the gradient",
    "A later element takes the lead only if it is larger, not if it is just as large.",
    edits={
        "places.size).argmax(axis=4)": "places.size)[..., ::-1].argmax(axis=4)",
        HAS_WON: HAS_WON.replace("places", "places[::-1, ::-1]"),
    },
    examples=on([MAX_GRAD], "tie"),
)
lab.mistake(
    "border-not-counted",
    "Average pooling leaves the border out of its count",
    "The border's zeros count as elements, so every window is divided by the same number.",
    edits={
        MEANS: f"{MEANS} / {INSIDE}.mean(axis=(4, 5))",
        SAY: f"{INSIDE} / {INSIDE}.sum(axis=(4, 5), keepdims=True)",
    },
    examples=on([AVG, AVG_GRAD], "padding"),
)
lab.mistake(
    "average-not-divided",
    "Average pooling does not divide by the size of the window",
    "A mean is a sum divided by a count, and the same division applies going back.",
    edits={MEANS: MEANS.replace("mean", "sum"), SAY: "np.ones(kernel)"},
    examples=on([AVG, AVG_GRAD], "overlap"),
)
