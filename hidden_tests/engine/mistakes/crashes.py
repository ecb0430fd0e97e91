"""The known mistakes that show as errors, in any part."""

from leafgrade.authoring import raises, runs_out_of_time

from ..lab import lab

lab.mistake(
    "placeholder-left",
    "The code runs into the skeleton's placeholder",
    "A function has some code of yours, but still reaches its `raise NotImplementedError`.",
    edits={"return upstream * factor": "raise NotImplementedError"},
    sign=raises("^NotImplementedError"),
    also_in="*",
)
lab.mistake(
    "unknown-name",
    "A name is misspelt or missing",
    "The code uses a variable that has no value at that point. The error gives its name.",
    edits={"return upstream * factor": "return gradients * factor"},
    sign=raises("^NameError|^UnboundLocalError"),
    also_in="*",
)
lab.mistake(
    "tensor-for-array",
    "A Tensor is used where its array is meant",
    "Operands are Tensors, and gradients are plain numpy arrays. A Tensor's numbers are in `.arr`.",
    edits={"np.where(x.arr > 0, upstream, 0)": "np.where(x > 0, upstream, 0)"},
    sign=raises(
        "expected a number, not a ndarray|instances of 'Tensor' and '(int|float)'|operand.*'Tensor'"
        "|'Tensor' object has no attribute '(T|ndim|size)'"
    ),
    also_in="*",
)
lab.mistake(
    "array-as-condition",
    "An array is used as a yes-or-no condition",
    """`if` needs one answer, and an array has one for each element. Choose element by element
    with numpy, and test for None with `is`.""",
    edits={"np.where(x.arr > 0, upstream, 0)": "upstream if x.arr > 0 else 0"},
    sign=raises("truth value of an array"),
    also_in="*",
)
lab.mistake(
    "endless-loop",
    "A loop never ends",
    "Even a small example ran out of time. Does every turn of your loop bring it nearer its end?",
    edits={"gradient = gradient.sum(axis=0)": "gradient.sum(axis=0)"},
    sign=runs_out_of_time,
    also_in="*",
)
