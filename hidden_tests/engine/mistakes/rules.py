"""The known mistakes in the rules for arithmetic and for functions of each element."""

from ..lab import lab
from . import signs

MUL = "return upstream * right.arr, upstream * left.arr"
DENOMINATOR = "-upstream * left.arr / right.arr**2"
POW = "upstream * exponent * x.arr ** (exponent - 1)"
SIGMOID = "upstream * node.arr * (1 - node.arr)"
RELU = "np.where(x.arr > 0, upstream, 0)"

lab.mistake(
    "returns-nothing",
    "A rule returns nothing",
    "A rule hands its gradients back with `return`. Storing them is the job of backward.",
    edits={MUL: "pass"},
    sign=signs.returns_nothing,
    also_in="grad_*",
)
lab.mistake(
    "rule-changes-array",
    "A rule changes an array that is not its own",
    "`upstream` may be another tensor's gradient too. Build a new array, and leave `.grad` alone.",
    edits={f"return {RELU}": "upstream[x.arr <= 0] = 0\n    return upstream"},
    sign=signs.changes_an_array,
    also_in="grad_*",
)
lab.mistake(
    "rule-skips-frozen",
    "A rule leaves out a frozen operand",
    "A rule answers for every operand. Keeping a frozen leaf at zero is the job of backward.",
    edits={MUL: f"{MUL} * right.requires_grad"},
    sign=signs.only_fails("mul frozen", passing=["mul"]),
)
lab.mistake(
    "upstream-ignored",
    "A rule returns the slope alone",
    "The slope of one operation is half of the chain rule. The other half is `upstream`.",
    edits={"return upstream / x.arr": "return 1 / x.arr"},
    sign=signs.upstream_ignored,
    also_in="grad_*",
)
lab.mistake(
    "only-zeros",
    "A rule gives only zeros",
    """Whatever arrives, nothing is passed on. Look for a factor that is still zeros, such as a
    `.grad` where `.arr` is meant, or an array that is made but never filled.""",
    edits={"(1 - node.arr**2)": "node.grad"},
    sign=signs.only_zeros,
    also_in="grad_*",
)
lab.mistake(
    "sub-sign-lost",
    "The right operand of a subtraction gets the wrong sign",
    "Raise the right operand of a - b. Which way does the result move?",
    edits={"return upstream, -upstream": "return upstream, upstream"},
    examples=["sub"],
)
lab.mistake(
    "neg-sign-lost",
    "Negation loses its sign",
    "Raise a. Which way does -a move?",
    edits={"return -upstream\n": "return upstream\n"},
    examples=["neg"],
)
lab.mistake(
    "shift-scales",
    "An added number scales the gradient",
    "Adding a number moves a curve up or down, and leaves its slope as it was.",
    edits={"return upstream\n": 'return upstream * node.settings["amount"]\n'},
    examples=["shift"],
)
lab.mistake(
    "factor-dropped",
    "Scaling by a number leaves the gradient unchanged",
    "Raise a by 1. By how much does a * 4 rise?",
    edits={"return upstream * factor": "return upstream"},
    examples=["scale"],
)
lab.mistake(
    "mul-own-value",
    "Each factor of a product gets the other's gradient",
    "How fast a * b changes with a does not depend on a. Check the order of your pair, too.",
    edits={MUL: "return upstream * left.arr, upstream * right.arr"},
    examples=["mul"],
)
lab.mistake(
    "div-sign-lost",
    "The denominator's gradient has the wrong sign",
    "With positive numbers, a larger denominator makes a smaller quotient.",
    edits={DENOMINATOR: DENOMINATOR[1:]},
    examples=["div"],
)
lab.mistake(
    "div-not-squared",
    "The denominator's gradient has the wrong power",
    "Write a / b as a times b to the power -1, and differentiate that by b.",
    edits={DENOMINATOR: "-upstream * left.arr / right.arr"},
    examples=["div"],
)
lab.mistake(
    "exponent-not-lowered",
    "The power rule keeps the old exponent",
    "Try it on a ** 2, whose slope you know. `node.arr` is the power itself, not its slope.",
    edits={POW: "upstream * exponent * node.arr"},
    examples=["pow"],
)
lab.mistake(
    "exponent-not-a-factor",
    "The power rule lacks a factor",
    "The exponent appears twice in the slope of a power. Try it on a ** 2.",
    edits={POW: "upstream * x.arr ** (exponent - 1)"},
    examples=["pow"],
)
lab.mistake(
    "nan-at-zero",
    "A rule gives NaN where an operand is 0",
    """The slope there is an ordinary number, but your formula divides by the operand, or raises it
    to a negative power. Remember that a ** 0 is a constant.""",
    edits={POW: "upstream * exponent * node.arr / x.arr"},
    sign=signs.not_a_number(
        ("mul", "mul by 0"), ("div", "div of 0"), ("pow", "pow of 0"), ("pow", "pow 0")
    ),
    also_in=["grad_mul", "grad_div"],
)
lab.mistake(
    "exp-of-result",
    "exp is applied twice",
    "`node.arr` is the result: exp has been applied to it already.",
    edits={"slope = node.arr": "slope = np.exp(node.arr)"},
    examples=["exp"],
)
lab.mistake(
    "exp-of-input",
    "The slope of exp is taken to be its input",
    "exp is its own derivative: the slope is exp(x), which is the result, and not x.",
    edits={"slope = node.arr": "slope = node.operands[0].arr"},
    examples=["exp"],
)
lab.mistake(
    "log-of-result",
    "The slope of log is taken at the result",
    "`node.arr` is the logarithm. The slope depends on the number that went in.",
    edits={"return upstream / x.arr": "return upstream / node.arr"},
    examples=["log"],
)
lab.mistake(
    "sigmoid-twice",
    "Sigmoid is applied twice",
    "`node.arr` is the result: sigmoid has been applied to it already.",
    edits={f"return {SIGMOID}": "s = node.sigmoid().arr\n    return upstream * s * (1 - s)"},
    examples=["sigmoid"],
)
lab.mistake(
    "sigmoid-of-input",
    "Sigmoid's slope uses the input in place of the result",
    "The short formula for this slope is written in the sigmoid's value, not in what went in.",
    edits={f"return {SIGMOID}": "x = node.operands[0].arr\n    return upstream * x * (1 - x)"},
    examples=["sigmoid"],
)
lab.mistake(
    "tanh-twice",
    "Tanh is applied twice",
    "`node.arr` is the result: tanh has been applied to it already.",
    edits={"(1 - node.arr**2)": "(1 - np.tanh(node.arr) ** 2)"},
    examples=["tanh"],
)
lab.mistake(
    "overflow",
    "A rule overflows on large inputs",
    """exp of more than 709 is infinity, which turns into NaN when it is divided by infinity or
    multiplied by 0. The forward pass has worked out a safe value already.""",
    edits={
        f"return {SIGMOID}": "e = np.exp(-node.operands[0].arr)\n"
        "    return upstream * e / (1 + e) ** 2"
    },
    sign=signs.not_a_number(("sigmoid", "sigmoid far"), ("tanh", "tanh far"), ("elu", "elu far")),
    also_in=["grad_tanh", "grad_elu"],
)
lab.mistake(
    "relu-masks-by-gradient",
    "Relu looks at the sign of the gradient",
    "The input decides whether a gradient passes. A negative gradient passes like any other.",
    edits={RELU: "np.where(upstream > 0, upstream, 0)"},
    examples=["relu"],
)
lab.mistake(
    "slope-at-zero",
    "A relu has the wrong slope at exactly 0",
    "In this lab, as in PyTorch, an input of 0 counts with the negative ones.",
    edits={
        RELU: "np.where(x.arr >= 0, upstream, 0)",
        "x.arr > 0, upstream, L": "x.arr >= 0, upstream, L",
    },
    sign=signs.either(
        signs.only_fails("relu at 0", passing=["relu"]),
        signs.only_fails("leaky_relu at 0", passing=["leaky_relu"]),
    ),
)
lab.mistake(
    "leak-without-upstream",
    "Leaky relu ignores upstream below 0",
    "The small slope is a factor like any other: the chain rule holds on both sides of 0.",
    edits={"LEAKY_SLOPE * upstream)": "LEAKY_SLOPE)"},
    examples=["leaky_relu"],
)
lab.mistake(
    "elu-value-for-slope",
    "Elu's value is used as its slope",
    "Below 0, elu is exp(x) - 1. What becomes of the constant when you differentiate?",
    edits={"node.arr + 1)": "node.arr)"},
    examples=["elu"],
)
