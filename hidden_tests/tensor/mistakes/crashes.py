"""Mistakes that raise an error or never finish."""

from leafgrade.authoring import runs_out_of_time

from ..lab import lab
from . import crash_signs as crash
from .pieces import CALL, GO_RIGHT, PRODUCT, PRODUCT_ONES, STORE, SUM, lines

lab.mistake(
    "placeholder-left",
    "The code runs into the skeleton's placeholder",
    "A function has some code of yours, but still reaches its `raise NotImplementedError`.",
    edits={PRODUCT: "raise NotImplementedError"},
    sign=crash.placeholder_left,
    also_in="*",
)
lab.mistake(
    "method-missing",
    "The class has lost a method of the skeleton's",
    "Keep the given code, and keep every method under its own name, indented inside the class.",
    edits={"def backward(": "def backwards("},
    sign=crash.method_missing,
    also_in="*",
)
lab.mistake(
    "rule-returns-nothing",
    "grad_add or grad_matmul returns nothing",
    """A rule's job is to hand back two gradients, one for each operand. Yours is empty, or reaches
    its end without a return, so backward has nothing to pass on.""",
    edits={SUM: "pass"},
    sign=crash.rule_returns_nothing,
    also_in="Tensor.grad_matmul",
)
lab.mistake(
    "history-misread",
    "The operation's name is used as an operand",
    "history holds the operation's name first and the two operands after it. A name is no tensor.",
    edits={"_, left, right = self.history": "left, right, _ = self.history"},
    sign=crash.history_misread,
    also_in="*",
)
lab.mistake(
    "array-as-condition",
    "An array is used as a yes-or-no condition",
    """A test such as `gradients == None` compares every element and gives an array, which `if`
    cannot judge unless it is 1x1. To ask whether something is None, or whether two names are one
    object, test identity rather than equality.""",
    edits={PRODUCT_ONES: PRODUCT_ONES.replace("is None", "== None")},
    sign=crash.array_as_condition,
    also_in="*",
)
lab.mistake(
    "none-not-handled",
    "None is used as if it were a gradient",
    "Nothing arrives at the output, so `gradients` is None there. It stands for an array of ones.",
    edits={PRODUCT_ONES: "gradients\n        _,"},
    sign=crash.none_not_handled,
    also_in="*",
)
lab.mistake(
    "tensor-for-array",
    "A Tensor is mixed up with a numpy array",
    "The operands in history are Tensors, with their numbers in .arr. Gradients are plain arrays.",
    edits={PRODUCT: "return upstream @ right.T, left.T @ upstream"},
    sign=crash.tensor_for_array,
    also_in="*",
)
lab.mistake(
    "unknown-name",
    "A name is misspelt, or used before it is set",
    """Python cannot find a variable or attribute. Check its spelling, and each path that leads
    there.""",
    edits={GO_RIGHT: "right.backward(to_rigth)"},
    sign=crash.unknown_name,
    also_in="*",
)
lab.mistake(
    "wrong-arguments",
    "A call does not fit what is called",
    "Compare the call with the signature. Python passes `self` for you, and attributes take no ().",
    edits={CALL: "to_left, to_right = rule(self, gradients)"},
    sign=crash.wrong_arguments,
    also_in="*",
)
lab.mistake(
    "walks-past-leaf",
    "backward does not stop at a leaf",
    "A leaf has None for both operands. It is where the recursion ends.",
    edits={f"{STORE}\n            return": STORE},
    sign=crash.walks_past_leaf,
)
lab.mistake(
    "endless-recursion",
    "The recursion never ends",
    "Each call must move on to an operand. One that calls itself on the same tensor never arrives.",
    edits={GO_RIGHT: "self.backward(gradients)"},
    sign=crash.endless_recursion,
    also_in="*",
)
lab.mistake(
    "endless-loop",
    "The code never finishes, or takes far too long",
    "A loop's condition never changes, or the code waits for something that does not come.",
    edits={PRODUCT: lines("while left.history:", "    pass")},
    sign=runs_out_of_time,
    also_in="*",
)
lab.mistake(
    "floats-into-ints",
    "Floats are added in place to an int array",
    """An array made in the likeness of an int matrix holds ints, and numpy will not add floats to
    it in place. Make a new array instead, or start from floats.""",
    edits={STORE: lines("self.grad = self.grad.astype(self.arr.dtype); self.grad += share")},
    sign=crash.floats_into_ints,
    also_in="*",
)
