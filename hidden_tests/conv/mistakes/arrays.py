"""The mistakes of the functions on plain arrays."""

from ..examples import AVG_GRAD, FORWARD, FORWARDS, GRAD_WEIGHT, GRAD_X, TO_X
from ..lab import lab
from . import signs

# The pieces of the reference that the wrong solutions replace.
WINDOWS = "everywhere[:, :, :: stride[0], :: stride[1]]"
UNDER = "under = windows(x, weight.shape[2:], stride, padding)"
CROP = "return total[:, :, above : above + height, beside : beside + width]"
SAY = "say = np.ones(kernel) / (kernel[0] * kernel[1])"

ON_ARRAYS = ["conv2d_*", "*_pool_*"]


def on(functions, *layouts):
    return [f"{function} {layout}" for layout in layouts for function in functions]


def in_forwards(change):
    """Edits that put `change`, a text with {} in it, around each forward function's result."""
    returns = {f"return {name}\n": name for name in ("out", "largest", "means")}
    return {old: f"return {change.format(name)}\n" for old, name in returns.items()}


lab.mistake(
    "argument-changed",
    "A function changes one of its arguments",
    """The caller still needs that array. An operator such as *= works in place, also on a slice,
    which is a view of the same numbers.""",
    edits={
        SAY: f"{SAY}\n    upstream *= say[0, 0]",
        "None] * say, x": "None] * np.ones(kernel), x",
    },
    sign=signs.argument_changed,
    also_in=ON_ARRAYS,
)
lab.mistake(
    "only-zeros",
    "A function gives only zeros",
    """Its result is 0 whatever it is given. Look for a factor that is zeros, a division that rounds
    down, or an array that is made but never filled.""",
    edits={SAY: SAY.replace("/", "//")},
    sign=signs.only_zeros,
    also_in=ON_ARRAYS,
)

# Where the windows lie

lab.mistake(
    "last-window-missing",
    "The last row and column of windows are missing",
    "Counting the steps that a window can take leaves out the position where it starts.",
    edits=in_forwards("{}[:, :, :-1, :-1]"),
    sign=signs.last_window_missing,
)
lab.mistake(
    "left-over-mishandled",
    "Rows and columns that are left over are mishandled",
    """Where the stride does not divide what is left of the image, only whole windows count. The
    output's size is rounded down, and what no window covers has a gradient of 0.""",
    edits={
        "    everywhere =": "    more = [(0, -(n - k) % s) for n, k, s in "
        "zip(framed.shape[2:], kernel, stride)]\n"
        "    framed = np.pad(framed, [(0, 0), (0, 0), *more])\n    everywhere ="
    },
    sign=signs.left_over,
    also_in=ON_ARRAYS,
)
lab.mistake(
    "sides-swapped",
    "Height and width are not kept apart",
    """The function is right while everything is square, but not when the two directions differ. In
    a shape, a kernel, a stride and a padding alike, the height comes first, then the width.""",
    edits={"i * stride[0], j * stride[1]": "i * stride[1], j * stride[0]"},
    sign=signs.sides_mixed_up,
    also_in=ON_ARRAYS,
)
lab.mistake(
    "padding-counted-once",
    "The padding is counted on one side only",
    "The border lies above and below, left and right, so each size grows by twice its padding.",
    edits=in_forwards(
        "{0}[:, :, : {0}.shape[2] - padding[0] // stride[0], "
        ": {0}.shape[3] - padding[1] // stride[1]]"
    ),
    sign=signs.padding_counted_once,
)
lab.mistake(
    "stride-ignored",
    "Windows move by 1, whatever the stride",
    "The output has the right size, but neighbouring windows must start a whole stride apart.",
    edits={
        WINDOWS: f"everywhere[:, :, : {WINDOWS}.shape[2], : {WINDOWS}.shape[3]]",
        UNDER: UNDER.replace("stride, padding)", "(1, 1), padding)")
        + "[:, :, :: stride[0], :: stride[1]]",
    },
    examples=on(FORWARDS, "stride", "both"),
)
lab.mistake(
    "stride-ignored-going-back",
    "The stride is ignored going back",
    "An output's gradient belongs to the window that made it, and the stride says where that is.",
    edits={
        "i * stride[0], j * stride[1]": "i, j",
        UNDER: UNDER.replace("stride, padding)", "(1, 1), padding)")
        + "[:, :, : upstream.shape[2], : upstream.shape[3]]",
    },
    examples=on([GRAD_WEIGHT, *TO_X], "stride") + on([GRAD_WEIGHT, GRAD_X, AVG_GRAD], "both"),
)
lab.mistake(
    "empty-crop",
    "Where the padding is 0, the slice for what lies inside the border is empty",
    "A slice from p to -p works for every p but 0. There -0 is 0, so it ends where it begins.",
    edits={CROP: "return total[:, :, above:-above, beside:-beside]"},
    sign=signs.empty_crop,
    also_in=ON_ARRAYS,
)
lab.mistake(
    "border-kept",
    "The gradient of x still has its border",
    "A gradient has exactly the shape of its array, and the padding is no part of x.",
    edits={CROP: "return total"},
    examples=on(TO_X, "padding"),
)
lab.mistake(
    "border-cut-from-one-side",
    "The gradient of x is shifted by the padding",
    "In the padded image, x does not begin at the corner: it begins after the border.",
    edits={CROP: "return total[:, :, :height, :width]"},
    examples=on(TO_X, "padding"),
)
lab.mistake(
    "overlap-overwritten",
    "Overlapping windows overwrite each other",
    "An element that lies in several windows is used several times, and every use counts.",
    edits={"+= shares[": "= shares["},
    sign=signs.overwrites,
)

# Convolution

lab.mistake(
    "kernel-flipped",
    "The filter is flipped",
    """Signal processing turns the kernel round. Neural networks do not: the filter's top left
    weight meets the window's top left element.""",
    edits={"seen, weight)": "seen, weight[:, :, ::-1, ::-1])"},
    examples=on([FORWARD], "one window", "padding"),
)
lab.mistake(
    "kernel-flipped-going-back",
    "The filter is the wrong way round going back",
    """Follow one element of x to one output, and see which weight it met on the way. Your gradient
    pairs it with the weight in the opposite corner.""",
    edits={
        "upstream, weight)": "upstream, weight[:, :, ::-1, ::-1])",
        "return gradient": "return gradient[:, :, ::-1, ::-1]",
    },
    examples=on([GRAD_X, GRAD_WEIGHT], "one window", "padding"),
)
lab.mistake(
    "last-channel-only",
    "Only the last channel counts",
    "A filter spans all the channels of the image, and its output is the sum over them.",
    edits={"seen, weight)": "seen[:, -1:], weight[:, -1:])"},
    examples=on([FORWARD], "channels"),
)
lab.mistake(
    "last-filter-only",
    "Only the last filter's gradient reaches x",
    "Every filter reads the same image, so the image's gradient is the sum over the filters.",
    edits={"upstream, weight)": "upstream[:, -1:], weight[-1:])"},
    examples=on([GRAD_X], "filters"),
)
lab.mistake(
    "last-use-only",
    "A weight's gradient keeps only its last use",
    "The same weight is used at every position of every image, and all those uses add up.",
    edits={"upstream, under)": "upstream[-1:, :, -1:, -1:], under[-1:, :, -1:, -1:])"},
    examples=on([GRAD_WEIGHT], "overlap", "images"),
)
lab.mistake(
    "batch-averaged",
    "The filters' gradient is averaged over the images",
    "If the loss is a mean, upstream has been divided already. The chain rule itself only adds.",
    edits={"return gradient": "return gradient / len(x)"},
    examples=on([GRAD_WEIGHT], "images"),
)
lab.mistake(
    "upstream-ignored",
    "upstream is ignored",
    "Outputs do not all matter equally. Each one's share is multiplied by its element of upstream.",
    edits={
        "upstream, under)": "upstream * 0 + 1, under)",
        "upstream, weight)": "upstream * 0 + 1, weight)",
        "upstream[..., None, None] * has_won": "1.0 * has_won",
        "upstream[..., None, None] * say": "(upstream[..., None, None] * 0 + 1) * say",
    },
    examples=on([GRAD_WEIGHT, *TO_X], "one window", "both"),
)
