"""Mistakes in the formulas of grad_add and grad_matmul."""

from ..lab import lab
from . import rule_signs as rules
from .pieces import CALL, GO_RIGHT, PRODUCT, PRODUCT_ONES, STORE, SUM

lab.mistake(
    "sum-rule-wrong",
    "grad_add has the wrong derivative",
    "Nudge one element of one operand. Which elements of the sum move, and by how much?",
    edits={SUM: "return upstream / 2, upstream / 2"},
    sign=rules.sum_rule_wrong,
)
lab.mistake(
    "no-transpose",
    "A transpose is missing in grad_matmul",
    """An element of the left operand meets a whole row of the right one, not a column. Write the
    sum out for one element, and see which index it runs over.""",
    edits={PRODUCT: "return upstream @ right.arr, left.arr @ upstream"},
    sign=rules.formula("no-transpose"),
)
lab.mistake(
    "transpose-misplaced",
    "grad_matmul transposes the wrong thing, or multiplies in the wrong order",
    """Matrix products do not commute. Try a 2x3 times a 3x4 on paper: only one arrangement of the
    factors gives each operand a gradient of its own shape.""",
    edits={PRODUCT: "return upstream @ right.arr.T, upstream.T @ left.arr"},
    sign=rules.formula("transpose-misplaced"),
)
lab.mistake(
    "own-operand",
    "An operand's gradient is built from that operand",
    "The slope of x * y in x is y. Likewise each factor's gradient depends on the other factor.",
    edits={PRODUCT: "return upstream @ left.arr.T, right.arr.T @ upstream"},
    sign=rules.formula("own-operand"),
)
lab.mistake(
    "product-as-elementwise",
    "@ is differentiated like an element-wise product",
    """Each element of an operand feeds a whole row or column of the result, so its gradient is a
    sum.""",
    edits={PRODUCT: "return upstream * right.arr, upstream * left.arr"},
    sign=rules.formula("product-as-elementwise"),
)
lab.mistake(
    "pair-swapped",
    "The two gradients go to the wrong operands",
    "The first of the pair belongs to the left operand, and the second to the right.",
    edits={CALL: "to_right, to_left = rule(gradients)"},
    sign=rules.pair_swapped,
    also_in="Tensor.grad_matmul",
)
lab.mistake(
    "one-gradient-for-both",
    "Both operands of a product get the same gradient",
    "That holds for a sum, but the two factors of a product have different gradients.",
    edits={GO_RIGHT: "right.backward(to_left)"},
    sign=rules.one_gradient_for_both,
    also_in="Tensor.grad_matmul",
)
lab.mistake(
    "product-rule-wrong",
    "grad_matmul has the wrong derivative",
    "Write one element of a 2x2 product as a sum, and differentiate that by each element in turn.",
    edits={PRODUCT: "return upstream @ self.arr.T, self.arr.T @ upstream"},
    sign=rules.product_rule_wrong,
)
lab.mistake(
    "default-not-ones",
    "With no arriving gradient, grad_matmul does not start from ones",
    "None stands for a full array of ones, as every element of the output counts once.",
    edits={PRODUCT_ONES: PRODUCT_ONES.replace("np.ones(self.shape)", "np.eye(*self.shape)")},
    sign=rules.default_not_ones,
)
lab.mistake(
    "gradient-misshapen",
    "A gradient does not have its tensor's shape",
    "There is one slope for each element. A number or a row that merely broadcasts is not enough.",
    edits={STORE: "self.grad = (self.grad + share).mean(axis=0)"},
    sign=rules.gradient_misshapen,
    also_in="*",
)
lab.mistake(
    "grad-for-arr",
    "grad_matmul uses an operand's .grad in place of its .arr",
    "A factor's slope depends on the other factor's numbers. Its .grad starts as zeros.",
    edits={PRODUCT: PRODUCT.replace(".arr", ".grad")},
    sign=rules.grad_for_arr,
)
lab.mistake(
    "sum-default-not-ones",
    "With no arriving gradient, grad_add does not start from ones",
    "None stands for a full array of ones, as every element of the output counts once.",
    edits={SUM: "return (upstream * (gradients is not None),) * 2"},
    sign=rules.sum_default_not_ones,
)
