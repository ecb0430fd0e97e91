"""The known mistakes with shapes: broadcasting, products, transposes and reductions."""

from ..lab import lab
from . import signs

ADDED = "while gradient.ndim > len(shape):"
STRETCHED = "return np.asarray(gradient.sum(axis=stretched, keepdims=True))"
PRODUCT = "(upstream @ columns.T).reshape(left.shape), (rows.T @ upstream).reshape(right.shape)"
TRANSPOSE = "upstream.transpose(np.argsort(axes))"
REMOVED = 'if axis is not None and not node.settings["keepdims"]:'
EXPAND = "upstream = np.expand_dims(upstream, axis)"
AXIS = 'node.settings["axis"]'
COUNT = "x.arr.size / node.arr.size"
SUMS, MEANS = (
    ["sum 0", "sum 1", "sum -1", "sum tuple"],
    ["mean 0", "mean 1", "mean -1", "mean tuple"],
)

lab.mistake(
    "broadcast-kept",
    "unbroadcast does not reduce the gradient",
    "Broadcasting uses each element many times, and every one of those uses counts towards it.",
    edits={ADDED: "while False:", STRETCHED: "return gradient"},
    sign=signs.broadcast_kept,
)
lab.mistake(
    "added-axes-only",
    "unbroadcast misses the axes of size 1",
    "Numpy does two things: it adds axes in front, and it stretches axes of size 1. Undo both.",
    edits={STRETCHED: "return gradient"},
    sign=signs.added_axes_only,
)
lab.mistake(
    "stretched-axes-only",
    "unbroadcast misses the axes added in front",
    "Numpy does two things: it stretches axes of size 1, and it adds axes in front. Undo both.",
    edits={ADDED: "while False:"},
    sign=signs.stretched_axes_only,
)
lab.mistake(
    "one-added-axis",
    "unbroadcast copes with one added axis, but not with two",
    "An operand may lack any number of axes. Mind that removing one renumbers the others.",
    edits={ADDED: "if gradient.ndim > len(shape):"},
    sign=signs.only_fails("two added axes", passing=["added axis"]),
)
lab.mistake(
    "broadcast-averaged",
    "unbroadcast takes the mean",
    "An element that was used three times moves the result three times as much, not just as much.",
    edits={"gradient.sum(axis=0)": "gradient.mean(axis=0)", "sum(axis=str": "mean(axis=str"},
    examples=["added axis", "stretched axis"],
)
lab.mistake(
    "size-one-dropped",
    "unbroadcast drops an axis of size 1",
    "An operand of shape (2, 1) needs a gradient of shape (2, 1), and not (2,).",
    edits={"axis=stretched, keepdims=True": "axis=stretched"},
    examples=["stretched axis"],
)
lab.mistake(
    "product-not-transposed",
    "The rule for @ transposes nothing",
    "Write one element of a @ b as a sum, and see which index of b goes with which of upstream.",
    edits={PRODUCT: PRODUCT.replace(".T", "")},
    examples=["matmul square"],
)
lab.mistake(
    "vector-as-matrix",
    "The rule for @ works for matrices only",
    """A vector has one axis, so `.T` does nothing to it, and `@` of two vectors is a number. Work
    out matrix @ vector, vector @ matrix and vector @ vector on paper.""",
    edits={
        "upstream = np.reshape(upstream, (len(rows), -1))": "pass",
        PRODUCT: "upstream @ right.arr.T, left.arr.T @ upstream",
    },
    sign=signs.only_fails(
        "matrix@vector", "vector@matrix", "vector@vector", passing=["matmul", "matmul square"]
    ),
)
lab.mistake(
    "axes-not-inverted",
    "Transpose is repeated instead of undone",
    "Swapping two axes twice restores them, but rotating three twice does not.",
    edits={TRANSPOSE: "upstream.transpose(axes)"},
    examples=["transpose 3"],
)
lab.mistake(
    "axes-ignored",
    "The rule for transpose reverses all axes",
    '`.T` is right for matrices only. The order to undo is in `node.settings["axes"]`.',
    edits={TRANSPOSE: "upstream.T"},
    examples=["transpose 3"],
)
lab.mistake(
    "transpose-not-undone",
    "The rule for transpose moves no element",
    "Transposing moves elements, and their gradients must move back. Reshaping does not do that.",
    edits={TRANSPOSE: "upstream.reshape(node.operands[0].shape)"},
    examples=["transpose"],
)
lab.mistake(
    "shape-not-restored",
    "The rule for reshape keeps the new shape",
    "A gradient has the shape of the tensor that it is for: here, the operand.",
    edits={"upstream.reshape(x.shape)": "upstream.reshape(node.shape)"},
    examples=["flatten"],
)
lab.mistake(
    "total-not-spread",
    "A sum or mean returns one gradient for each total",
    "Every element that went into a total needs a gradient: answer in exactly the operand's shape.",
    edits={"np.broadcast_to(upstream, x.shape)": "upstream"},
    sign=signs.not_spread,
    also_in="grad_mean",
)
lab.mistake(
    "wrong-axis-restored",
    "A sum or mean is spread along the wrong axis",
    """Numpy lines shapes up from the right, so left alone it puts a missing axis in front. The axis
    must come back where it was removed.""",
    edits={EXPAND: "pass"},
    examples=["sum 1", "mean 1", "sum -1", "mean -1"],
    also_in="grad_mean",
)
lab.mistake(
    "keepdims-ignored",
    "A sum or mean fails with keepdims=True",
    "With keepdims=True the axis is still there, with size 1, and so it is in `upstream`.",
    edits={REMOVED: "if axis is not None:"},
    sign=signs.either(
        signs.only_fails("sum kept", passing=["sum 0", "sum 1"]),
        signs.only_fails("mean kept", passing=["mean 0", "mean 1"]),
    ),
    also_in="grad_mean",
)
lab.mistake(
    "axis-tuple",
    "A sum or mean fails for a tuple of axes",
    "`axis` may name several axes at once, as in a.mean(axis=(0, 2)).",
    edits={COUNT: f"x.arr.size if {AXIS} is None else x.shape[{AXIS}]"},
    sign=signs.either(
        signs.only_fails("sum tuple", passing=["sum 0", "sum 1"]),
        signs.only_fails("mean tuple", passing=["mean 0", "mean 1"]),
    ),
    also_in="grad_sum",
)
lab.mistake(
    "axes-out-of-order",
    "A sum or mean fails for some tuples of axes",
    """A tuple may hold negative axes, and in any order. If you put axes back one at a time, mind
    that each one renumbers the others.""",
    edits={EXPAND: "for one in np.sort(axis, axis=None): upstream = np.expand_dims(upstream, one)"},
    sign=signs.either(
        signs.only_fails("sum negative tuple", "sum unsorted tuple", passing=SUMS),
        signs.only_fails("mean negative tuple", "mean unsorted tuple", passing=MEANS),
    ),
    also_in="grad_mean",
)
lab.mistake(
    "mean-not-divided",
    "A mean is treated as a sum",
    "Raise one of six numbers by 1. By how much does their mean rise?",
    edits={COUNT: "1"},
    examples=["mean"],
)
lab.mistake(
    "mean-by-whole-size",
    "A mean over an axis is divided by the whole size",
    "Each mean is taken over some of the elements only. Count those.",
    edits={COUNT: "x.arr.size"},
    examples=["mean 1", "mean kept"],
)
lab.mistake(
    "axis-zero-as-none",
    "axis=0 is taken for no axis",
    "0 counts as false, just as None does, so `if axis:` cannot tell them apart. Use `is None`.",
    edits={COUNT: f"{COUNT} if {AXIS} else x.arr.size"},
    sign=signs.axis_zero_as_none,
)
