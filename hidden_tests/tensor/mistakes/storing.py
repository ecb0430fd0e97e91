"""Mistakes in what is stored, and where."""

from ..lab import lab
from . import walk_signs as walk
from .pieces import CALL, FLAG, GO_LEFT, GO_RIGHT, PRODUCT, STORE, SUM, UNPACK, lines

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
    also_in="Tensor.grad_matmul",
)
lab.mistake(
    "second-visit-skipped",
    "A tensor that is reached again is skipped",
    """Each path brings its own share. Visiting a tensor once works only if all shares are in by
    then.""",
    edits={
        "def backward(self, gradients: Optional[np.ndarray] = None)": (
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
    also_in="Tensor.grad_add",
)
lab.mistake(
    "same-operand-doubled",
    "A tensor that is both operands is counted more than twice",
    """Visiting both operands already counts both uses. A special case that doubles counts them
    again.""",
    edits={SUM: lines("upstream = upstream * (1 + (self.history[1] is self.history[2]))", SUM)},
    sign=walk.same_operand_doubled,
    also_in="*",
)
lab.mistake(
    "same-operand-once",
    "a + a is counted once",
    "When both operands are one tensor, both gradients of the pair belong to it.",
    edits={GO_RIGHT: f"right is left or {GO_RIGHT}"},
    sign=walk.same_operand_once,
    also_in="Tensor.grad_add",
)
lab.mistake(
    "square-as-scalar",
    "a @ a is treated like the square of a number",
    """For matrices the left use and the right use have different gradients, so neither can be
    doubled.""",
    edits={PRODUCT: lines("if left is right: return (upstream @ left.arr.T,) * 2", PRODUCT)},
    sign=walk.square_as_scalar,
    also_in="Tensor.backward",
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
    also_in="*",
)

# What is stored, and where

KEEP_TOTAL = "self.grad = self.grad + (np.ones(self.shape) if gradients is None else gradients)"
lab.mistake(
    "stored-on-non-leaves",
    "Gradients are stored on tensors that are not leaves",
    "An intermediate result only passes its gradient on. Its own .grad stays zero.",
    edits={CALL: lines(KEEP_TOTAL, CALL)},
    sign=walk.stored_on_non_leaves,
    also_in="*",
)
lab.mistake(
    "stale-total",
    "A stored total is passed on, so earlier shares count again",
    "Send on only the share that has just arrived. What came before has been sent already.",
    edits={CALL: lines(KEEP_TOTAL, "to_left, to_right = rule(self.grad)")},
    sign=walk.stale_total,
    follows=["stored-on-non-leaves"],
    also_in="*",
)
lab.mistake(
    "state-kept",
    "The first backward changes what the second one does",
    """backward should leave the graph as it found it: no flags, totals, or changes to history or
    .arr.""",
    edits={GO_RIGHT: lines(GO_RIGHT, "if gradients is None: self.backward = lambda: None")},
    sign=walk.state_kept,
    also_in="*",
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
    also_in="*",
)
lab.mistake(
    "frozen-blocks-other",
    "A frozen operand costs the other its gradient",
    "Each operand has its own flag. The one that is not frozen still gets its usual gradient.",
    edits={CALL: lines("if not (left.requires_grad and right.requires_grad): return", CALL)},
    sign=walk.frozen_blocks_other,
    also_in="*",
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
    also_in="Tensor.grad_matmul",
)
lab.mistake(
    "frozen-breaks",
    "The code breaks when an operand is frozen",
    "Whatever stands in for a frozen operand's gradient, its .grad must stay an array of zeros.",
    edits={FLAG: lines("if not self.requires_grad: self.grad = None", "    else:")},
    sign=walk.frozen_breaks,
    also_in="*",
)
