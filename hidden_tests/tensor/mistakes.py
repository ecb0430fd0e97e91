"""The known mistakes of `tensor`, in the order in which a student should mend them."""

from . import crash_signs as crash
from . import rule_signs as rules
from . import walk_signs as walk
from .topics import lab

# The pieces of the reference that the wrong solutions replace.
SUM = "return upstream, upstream"
PRODUCT = "return upstream @ right.arr.T, left.arr.T @ upstream"
PRODUCT_ONES = "np.ones(self.shape) if gradients is None else gradients\n        _,"
UNPACK = "op, left, right = self.history"
FLAG = "if self.requires_grad:"
STORE = "self.grad = self.grad + share"
CHOOSE = 'rule = self.grad_add if op == "add" else self.grad_matmul'
CALL = "to_left, to_right = rule(gradients)"
GO_LEFT, GO_RIGHT = "left.backward(to_left)", "right.backward(to_right)"


def lines(*statements):
    return "\n        ".join(statements)


def from_ones(left, right):
    """A product rule that is right for ones, and brings in `upstream` afterwards."""
    return {
        PRODUCT: lines(
            "x, y = np.ones(self.shape) @ right.arr.T, left.arr.T @ np.ones(self.shape)",
            f"return (x, y) if gradients is None else ({left}, {right})",
        )
    }


# Errors

lab.mistake(
    "not-written",
    "A method is not written yet",
    "One of the three methods still holds the skeleton's placeholder, or runs on into it.",
    edits={PRODUCT: "raise NotImplementedError"},
    sign=crash.not_written,
)
lab.mistake(
    "rule-returns-nothing",
    "grad_add or grad_matmul returns nothing",
    """A rule's job is to hand back two gradients, one for each operand. Yours is empty, or reaches
    its end without a return, so backward has nothing to pass on.""",
    edits={SUM: "pass"},
    sign=crash.rule_returns_nothing,
)
lab.mistake(
    "history-misread",
    "The operation's name is used as an operand",
    "history holds the operation's name first and the two operands after it. A name is no tensor.",
    edits={"_, left, right = self.history": "left, right, _ = self.history"},
    sign=crash.history_misread,
)
lab.mistake(
    "array-as-condition",
    "An array is used as a yes-or-no condition",
    """A test such as `gradients == None` compares every element and gives an array, which `if`
    cannot judge unless it is 1x1. To ask whether something is None, or whether two names are one
    object, test identity rather than equality.""",
    edits={PRODUCT_ONES: PRODUCT_ONES.replace("is None", "== None")},
    sign=crash.array_as_condition,
)
lab.mistake(
    "none-not-handled",
    "None is used as if it were a gradient",
    "Nothing arrives at the output, so `gradients` is None there. It stands for an array of ones.",
    edits={PRODUCT_ONES: "gradients\n        _,"},
    sign=crash.none_not_handled,
)
lab.mistake(
    "tensor-for-array",
    "A Tensor is mixed up with a numpy array",
    "The operands in history are Tensors, with their numbers in .arr. Gradients are plain arrays.",
    edits={PRODUCT: "return upstream @ right.T, left.T @ upstream"},
    sign=crash.tensor_for_array,
)
lab.mistake(
    "unknown-name",
    "A name is misspelt, or used before it is set",
    """Python cannot find a variable or attribute. Check its spelling, and each path that leads
    there.""",
    edits={GO_RIGHT: "right.backward(to_rigth)"},
    sign=crash.unknown_name,
)
lab.mistake(
    "wrong-arguments",
    "A call does not fit what is called",
    "Compare the call with the signature. Python passes `self` for you, and attributes take no ().",
    edits={CALL: "to_left, to_right = rule(self, gradients)"},
    sign=crash.wrong_arguments,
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
)
lab.mistake(
    "endless-loop",
    "The code never finishes",
    "A loop's condition never changes, or the code waits for something that does not come.",
    edits={PRODUCT: lines("while left.history:", "    pass")},
    sign=crash.endless_loop,
)
lab.mistake(
    "floats-into-ints",
    "Floats are added in place to an int array",
    """An array made in the likeness of an int matrix holds ints, and numpy will not add floats to
    it in place. Make a new array instead, or start from floats.""",
    edits={STORE: lines("self.grad = self.grad.astype(self.arr.dtype); self.grad += share")},
    sign=crash.floats_into_ints,
)

# The walk

lab.mistake(
    "nothing-stored",
    "No gradient reaches the leaves",
    "backward returns nothing; its result is what it leaves in .grad. Yours leaves only zeros.",
    edits={STORE: "return share"},
    sign=walk.nothing_stored,
)
lab.mistake(
    "one-operand-only",
    "Only one operand gets a gradient",
    "Every operation has two operands, and the walk must go on into both.",
    edits={GO_RIGHT: "pass"},
    sign=walk.one_operand_only,
)
lab.mistake(
    "stops-early",
    "Deeper leaves get no gradient",
    "An operand can itself be a result. Its gradient has to travel on, down to the leaves.",
    edits={GO_LEFT: f'left.history[0] == "leaf" and {GO_LEFT}'},
    sign=walk.stops_early,
)
lab.mistake(
    "wrong-rule-chosen",
    "backward picks the wrong rule",
    'history names the operation, "add" or "matmul", and each has its own rule.',
    edits={CHOOSE: "rule = self.grad_add"},
    sign=rules.wrong_rule_chosen,
)
lab.mistake(
    "counted-twice",
    "Each gradient is added twice",
    "A rule stores into its operands, and then the same gradient is added again at the leaf.",
    edits={
        SUM: lines(
            "for operand in self.history[1:]:",
            '    if operand.requires_grad and operand.history[0] == "leaf":',
            "        operand.grad = operand.grad + upstream",
            SUM,
        )
    },
    sign=walk.counted_twice,
)

# The rules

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
)
lab.mistake(
    "one-gradient-for-both",
    "Both operands of a product get the same gradient",
    "That holds for a sum, but the two factors of a product have different gradients.",
    edits={GO_RIGHT: "right.backward(to_left)"},
    sign=rules.one_gradient_for_both,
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
)

# The gradient that arrives

lab.mistake(
    "upstream-elementwise",
    "The arriving gradient is multiplied in element by element",
    """For matrices the chain rule is itself a matrix product. The arriving gradient takes the place
    of the ones; it is not a factor to apply to a result that was worked out for ones.""",
    edits=from_ones("x * upstream", "y * upstream"),
    sign=rules.upstream("upstream-elementwise"),
)
lab.mistake(
    "upstream-after-ones",
    "The arriving gradient is multiplied onto the result for ones",
    "The ones only stand in when nothing arrives. When a gradient does, it replaces them.",
    edits=from_ones("upstream @ x", "y @ upstream"),
    sign=rules.upstream("upstream-after-ones"),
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
)
lab.mistake(
    "decimals-lost",
    "Gradients are rounded too far",
    "Something turns the gradient into whole numbers or tenths. Marks need two decimals.",
    edits={STORE: "self.grad = (self.grad + share).astype(int)"},
    sign=rules.decimals_lost,
)

# Tensors that are used more than once

lab.mistake(
    "leaf-overwritten",
    "A leaf's gradient is assigned instead of added to",
    """A leaf that is used twice is reached twice. Its gradient is the sum of both shares, not the
    last.""",
    edits={STORE: "self.grad = share"},
    sign=walk.leaf_overwritten,
)
lab.mistake(
    "rule-clears-operands",
    "A rule resets or overwrites its operands' gradients",
    "An operand may hold a share from another path already. A rule only needs to return its pair.",
    edits={SUM: lines("self.history[1].zero_grad()", "self.history[2].zero_grad()", SUM)},
    sign=walk.rule_clears_operands,
)
lab.mistake(
    "second-visit-skipped",
    "A tensor that is reached again is skipped",
    """Each path brings its own share. Visiting a tensor once works only if all shares are in by
    then.""",
    edits={
        "def backward(self, gradients: np.ndarray | None = None)": (
            "def backward(self, gradients=None, seen=None)"
        ),
        UNPACK: lines("seen = seen or []", "if self in seen: return", "seen.append(self)", UNPACK),
        GO_LEFT: "left.backward(to_left, seen)",
        GO_RIGHT: "right.backward(to_right, seen)",
    },
    sign=walk.second_visit_skipped,
)
lab.mistake(
    "array-shared",
    "Two tensors share one gradient array",
    """Assigning an array does not copy it. Adding to it in place then changes every tensor that
    holds it.""",
    edits={
        STORE: "self.grad = share if not self.grad.any() else np.add(self.grad, share, self.grad)"
    },
    sign=walk.array_shared,
)
lab.mistake(
    "same-operand-doubled",
    "A tensor that is both operands is counted more than twice",
    """Visiting both operands already counts both uses. A special case that doubles counts them
    again.""",
    edits={SUM: lines("upstream = upstream * (1 + (self.history[1] is self.history[2]))", SUM)},
    sign=walk.same_operand_doubled,
)
lab.mistake(
    "same-operand-once",
    "a + a is counted once",
    "When both operands are one tensor, both gradients of the pair belong to it.",
    edits={GO_RIGHT: f"right is left or {GO_RIGHT}"},
    sign=walk.same_operand_once,
)
lab.mistake(
    "square-as-scalar",
    "a @ a is treated like the square of a number",
    """For matrices the left use and the right use have different gradients, so neither can be
    doubled.""",
    edits={PRODUCT: lines("if left is right: return (upstream @ left.arr.T,) * 2", PRODUCT)},
    sign=walk.square_as_scalar,
)
lab.mistake(
    "twins-as-one",
    "Equal values are taken for the same tensor",
    "Two tensors can hold equal numbers and still be separate leaves, each with its own gradient.",
    edits={
        GO_LEFT: lines(
            "if np.array_equal(left.arr, right.arr): return left.backward(to_left + to_right)",
            GO_LEFT,
        )
    },
    sign=walk.twins_as_one,
)

# What is stored, and where

KEEP_TOTAL = "self.grad = self.grad + (np.ones(self.shape) if gradients is None else gradients)"
lab.mistake(
    "stored-on-non-leaves",
    "Gradients are stored on tensors that are not leaves",
    "An intermediate result only passes its gradient on. Its own .grad stays zero.",
    edits={CALL: lines(KEEP_TOTAL, CALL)},
    sign=walk.stored_on_non_leaves,
)
lab.mistake(
    "stale-total",
    "A stored total is passed on, so earlier shares count again",
    "Send on only the share that has just arrived. What came before has been sent already.",
    edits={CALL: lines(KEEP_TOTAL, "to_left, to_right = rule(self.grad)")},
    sign=walk.stale_total,
    follows=["stored-on-non-leaves"],
)
lab.mistake(
    "state-kept",
    "The first backward changes what the second one does",
    """backward should leave the graph as it found it: no flags, totals, or changes to history or
    .arr.""",
    edits={GO_RIGHT: lines(GO_RIGHT, "if gradients is None: self.backward = lambda: None")},
    sign=walk.state_kept,
)
lab.mistake(
    "shared-result-miscounted",
    "A result that is used twice is miscounted",
    "Every use of an intermediate result sends one share through it, and each must go down once.",
    edits={GO_RIGHT: lines(GO_RIGHT, f"left is right and left.history[1] and {GO_RIGHT}")},
    sign=walk.shared_result_miscounted,
    follows=["stale-total", "stored-on-non-leaves"],
)

# Frozen leaves

lab.mistake(
    "frozen-ignored",
    "A frozen leaf gets a gradient",
    "A leaf with requires_grad=False keeps zeros, whatever is sent to it.",
    edits={FLAG: "if True:"},
    sign=walk.frozen_ignored,
)
lab.mistake(
    "frozen-blocks-other",
    "A frozen operand costs the other its gradient",
    "Each operand has its own flag. The one that is not frozen still gets its usual gradient.",
    edits={CALL: lines("if not (left.requires_grad and right.requires_grad): return", CALL)},
    sign=walk.frozen_blocks_other,
)
lab.mistake(
    "flag-read-early",
    "requires_grad is read before backward runs",
    "A leaf can be frozen after the graph is built. What counts is its flag when backward runs.",
    edits={
        "self.shape = arr.shape": "self.shape, self.live = arr.shape, requires_grad",
        FLAG: "if self.live:",
    },
    sign=walk.flag_read_early,
)
lab.mistake(
    "frozen-wrong-shape",
    "A frozen operand gets zeros of the wrong shape",
    "Even a gradient of zeros has its own operand's shape, which in a product is not the result's.",
    edits={CALL: lines(CALL, "if not left.requires_grad: to_left = np.zeros(self.shape)")},
    sign=walk.frozen_wrong_shape,
)
lab.mistake(
    "frozen-breaks",
    "The code breaks when an operand is frozen",
    "Whatever stands in for a frozen operand's gradient, its .grad must stay an array of zeros.",
    edits={FLAG: lines("if not self.requires_grad: self.grad = None", "    else:")},
    sign=walk.frozen_breaks,
)
