"""Mistakes with the gradient that arrives, and with its shape."""

from ..lab import lab
from . import rule_signs as rules
from .pieces import CALL, PRODUCT, PRODUCT_ONES, STORE, SUM, from_ones, lines

lab.mistake(
    "upstream-elementwise",
    "The arriving gradient is multiplied in element by element",
    """For matrices the chain rule is itself a matrix product. The arriving gradient takes the place
    of the ones; it is not a factor to apply to a result that was worked out for ones.""",
    edits=from_ones("x * upstream", "y * upstream"),
    sign=rules.upstream("upstream-elementwise"),
    also_in="Tensor.backward",
)
lab.mistake(
    "upstream-after-ones",
    "The arriving gradient is multiplied onto the result for ones",
    "The ones only stand in when nothing arrives. When a gradient does, it replaces them.",
    edits=from_ones("upstream @ x", "y @ upstream"),
    sign=rules.upstream("upstream-after-ones"),
    also_in="Tensor.backward",
)
lab.mistake(
    "upstream-ignored",
    "grad_matmul ignores the arriving gradient",
    """Ones are right only at the output. Deeper down, `gradients` says how much each element
    counts.""",
    edits=from_ones("x", "y"),
    sign=rules.upstream("upstream-ignored"),
)
lab.mistake(
    "upstream-added",
    "The arriving gradient is added",
    "Along one path the chain rule multiplies slopes. Adding is for separate paths.",
    edits=from_ones("x + upstream", "y + upstream"),
    sign=rules.upstream("upstream-added"),
    also_in="Tensor.backward",
)
lab.mistake(
    "upstream-twice",
    "The arriving gradient is applied twice",
    "Once a rule has used `gradients`, what it returns is complete.",
    edits={
        CALL: lines(
            CALL,
            'if op == "matmul" and gradients is not None:',
            "    to_left, to_right = to_left * gradients, to_right * gradients",
        )
    },
    sign=rules.upstream("upstream-twice"),
    also_in="Tensor.grad_matmul",
)
lab.mistake(
    "upstream-misused",
    "grad_matmul is right for ones, but not for other arriving gradients",
    "One formula should serve both cases, with the ones merely standing in for `gradients`.",
    edits=from_ones("upstream", "upstream"),
    sign=rules.upstream_misused,
)
lab.mistake(
    "sum-ignores-upstream",
    "grad_add ignores the arriving gradient",
    "A sum's own slope is 1, and the chain rule multiplies that by whatever arrives.",
    edits={SUM: "return np.ones(self.shape), np.ones(self.shape)"},
    sign=rules.sum_ignores_upstream,
)
lab.mistake(
    "sum-misuses-upstream",
    "grad_add distorts the arriving gradient",
    "Each element of an operand affects one element of the sum and no other, with slope 1.",
    edits={SUM: "return (upstream, upstream) if gradients is None else (upstream + 1,) * 2"},
    sign=rules.sum_misuses_upstream,
)
lab.mistake(
    "upstream-not-passed",
    "backward does not hand the arriving gradient on",
    "Your rule would use `gradients`, but it never gets them, and starts from ones at every step.",
    edits={CALL: "to_left, to_right = rule()"},
    sign=rules.upstream_not_passed,
)
lab.mistake(
    "ones-wrong-shape",
    "The ones do not have the result's shape",
    "They stand for the gradient of the result, whose shape need not be either operand's.",
    edits={PRODUCT_ONES: PRODUCT_ONES.replace("self.shape", "self.history[1].shape")},
    sign=rules.ones_wrong_shape,
    also_in="Tensor.backward",
)
lab.mistake(
    "square-only",
    "The shapes fit only when the matrices are square",
    """Follow a 2x3 times a 3x4 through your code and write down every shape. The arriving gradient,
    or the ones, have the result's shape; each operand's gradient has that operand's.""",
    edits={PRODUCT: "return (upstream @ right.arr.T) * np.ones(self.shape), left.arr.T @ upstream"},
    sign=rules.square_only,
    follows=[
        *("no-transpose", "transpose-misplaced", "own-operand", "product-as-elementwise"),
        *("pair-swapped", "one-gradient-for-both", "product-rule-wrong", "wrong-rule-chosen"),
        *("upstream-elementwise", "upstream-after-ones", "upstream-added", "upstream-twice"),
        "upstream-misused",
    ],
    also_in="*",
)
lab.mistake(
    "decimals-lost",
    "Gradients are rounded too far",
    "Something turns the gradient into whole numbers or tenths. Marks need two decimals.",
    edits={STORE: "self.grad = (self.grad + share).astype(int)"},
    sign=rules.decimals_lost,
    also_in="*",
)
