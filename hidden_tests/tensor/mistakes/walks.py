"""Mistakes in where backward goes."""

from ..lab import lab
from . import rule_signs as rules
from . import walk_signs as walk
from .pieces import CHOOSE, GO_LEFT, GO_RIGHT, STORE, SUM, lines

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
    also_in="*",
)
lab.mistake(
    "share-not-passed",
    "backward does not hand an operand its own gradient",
    """The rule works out a gradient for each operand. That is what the operand's backward must be
    given: with anything else, or with nothing, the rule's work is lost.""",
    edits={GO_LEFT: "left.backward()", GO_RIGHT: "right.backward()"},
    sign=rules.share_not_passed,
)
