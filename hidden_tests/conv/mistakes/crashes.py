"""The mistakes that stop a part from running at all."""

from leafgrade.authoring import raises, runs_out_of_time

from ..lab import lab
from . import signs

LARGEST = "return largest"

lab.mistake(
    "placeholder-left",
    "The code runs into the skeleton's placeholder",
    "A function has some code of yours, but still reaches its `raise NotImplementedError`.",
    edits={LARGEST: "raise NotImplementedError"},
    sign=raises("^NotImplementedError"),
    also_in="*",
)
lab.mistake(
    "returns-nothing",
    "A function returns nothing",
    "Each function on plain arrays must return its result. Yours reaches its end without a return.",
    edits={LARGEST: "pass"},
    sign=signs.returns_nothing,
    also_in=["conv2d_*", "*_pool_*"],
)
lab.mistake(
    "unknown-name",
    "A name is used before it is defined",
    "Python does not know a name on this line. Check its spelling, and that every path sets it.",
    edits={LARGEST: "return biggest"},
    sign=raises("^NameError|^UnboundLocalError"),
    also_in="*",
)
lab.mistake(
    "float-size",
    "A size or an index is a float",
    "Sizes and indices must be ints. In Python, / gives a float even when nothing is left over.",
    edits={"np.ndindex(rows, columns)": "np.ndindex(rows / 1, columns)"},
    sign=raises("float(64)?' object cannot be interpreted as an int|indices must be integers"),
    also_in="*",
)
lab.mistake(
    "pair-as-number",
    "A pair is used as one number",
    """kernel, stride and padding reach your functions as pairs: one number for the height, and one
    for the width.""",
    edits={"i * stride[0]": "i // stride"},
    sign=raises("unsupported operand.*'tuple'|can only concatenate tuple"),
    also_in="*",
)
lab.mistake(
    "array-for-tensor",
    "An array and a Tensor are mixed up",
    """The functions of part 1 get plain arrays. The layers get tensors, and a Tensor computes only
    with another Tensor or a number, so an array must be wrapped first.""",
    edits={"Tensor(self.running_mean.reshape(per_channel))": "self.running_mean[:, None, None]"},
    sign=raises(
        "expected a number, not a ndarray|ndarray' object has no attribute '(arr|backward)'"
        "|does not support ufuncs|'(Tensor|Parameter)' object is not subscriptable"
        "|'(Tensor|Parameter)' object has no attribute '(var|std|sqrt|size|ndim|T|copy)'"
    ),
    also_in="*",
)
lab.mistake(
    "endless-loop",
    "A loop never ends",
    "Even a tiny image uses up the time. Look for a while loop whose position does not advance.",
    edits={"    return means": "    while len(x) > 1:\n        pass\n    return means"},
    sign=runs_out_of_time,
    also_in="*",
)
