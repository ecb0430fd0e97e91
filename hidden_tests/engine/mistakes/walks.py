"""The known mistakes in `backward`."""

from ..lab import lab
from . import signs

# The pieces of the reference that the wrong solutions replace.
START = "arrived = {self: np.ones(self.shape) if gradients is None else gradients}"
IS_LIVE_LEAF = "if node.requires_grad and not node.operands:"
STORE = "node.grad = node.grad + upstream"
COLLECT = "arrived[operand] = arrived.get(operand, 0) + share"
SORT = "    users = {root: 0}\n"


def walk(text):
    """Another body for backward."""
    first = "ones = np.ones(self.shape) if gradients is None else gradients"
    return {START: "\n        ".join([first, *text.strip().splitlines(), "return"])}


lab.mistake(
    "recursion",
    "backward uses recursion",
    """Python allows only about 1,000 nested calls, and real graphs are deeper. Keep the tensors
    that you have yet to visit in a list of your own. That goes for sorting them, too.""",
    edits={
        SORT: """\
    seen, order = set(), []
    def visit(node):
        if node not in seen:
            seen.add(node)
            for operand in node.operands:
                visit(operand)
            order.append(node)
    visit(root)
    return order[::-1]
"""
    },
    sign=signs.recursion,
)
lab.mistake(
    "quadratic-walk",
    "backward does more work for each tensor as the graph grows",
    """If every step looks through all the tensors, as `node in some_list` does, ten times the
    operations take a hundred times as long. A set or a dict finds a tensor without a search.""",
    edits={"if operand not in users:": "if operand not in list(users):"},
    sign=signs.out_of_proportion,
)
lab.mistake(
    "argument-ignored",
    "backward ignores its argument",
    "The walk starts from ones only when `gradients` is None.",
    edits={START: "arrived = {self: np.ones(self.shape)}"},
    examples=["one step"],
)
lab.mistake(
    "none-not-handled",
    "backward fails without an argument",
    "When `gradients` is None, the walk starts from an array of ones in the output's shape.",
    edits={START: "arrived = {self: gradients}"},
    sign=signs.only_fails("ones", passing=["one step"]),
)
lab.mistake(
    "lone-leaf",
    "backward on a leaf does not reach that leaf",
    "A leaf is a graph too, with no operations. What backward is given is that leaf's gradient.",
    edits={IS_LIVE_LEAF: IS_LIVE_LEAF[:-1] + " and node is not self:"},
    sign=signs.only_fails("lone leaf", passing=["one step", "two steps"]),
)
lab.mistake(
    "share-lost",
    "A tensor that is used twice passes on only one share",
    """Every use of a tensor sends it a share, and all of them count. One is lost if a visited set
    turns it away, if it overwrites the other, or if it comes after the tensor has had its turn.""",
    edits=walk("""
waiting, visited = [(self, ones)], set()
while waiting:
    node, upstream = waiting.pop()
    if node.requires_grad and not node.operands:
        node.grad = node.grad + upstream
    elif node not in visited:
        visited.add(node)
        waiting += node.step_back(upstream)
"""),
    sign=signs.share_lost,
)
lab.mistake(
    "turn-too-early",
    "A tensor has its turn before all its users have had theirs",
    """When two paths of different lengths lead to a tensor, your order lets it go on with the short
    path's share alone. Breadth-first order does that: nearest first is not users first.""",
    edits={
        "if users[operand] == 0:": "if users[operand] >= 0:\n                users[operand] = -1"
    },
    sign=signs.too_early,
)
lab.mistake(
    "total-sent-again",
    "A share is sent on twice",
    """A tensor that is used twice passes on its first share, and later its total, which holds the
    first share again. Let it wait for all its shares, and pass on their sum once.""",
    edits=walk("""
waiting, totals = [(self, ones)], {}
while waiting:
    node, upstream = waiting.pop()
    totals[node] = totals.get(node, 0) + upstream
    if node.requires_grad and not node.operands:
        node.grad = node.grad + upstream
    waiting += node.step_back(totals[node])
"""),
    sign=signs.total_sent_again,
)
lab.mistake(
    "added-in-place",
    "Adding in place changes another tensor's gradient",
    """A rule may hand one and the same array to both operands. If you keep that array and later
    add to it with `+=`, the other operand's gradient changes too.""",
    edits={
        COLLECT: "arrived[operand] = np.add(arrived[operand], share, out=arrived[operand])"
        " if operand in arrived else share"
    },
    sign=signs.added_in_place,
)
lab.mistake(
    "every-path",
    "backward follows every path separately",
    """The gradients are right, but each doubling doubles the number of paths, and 60 would take
    for ever. Step through each operation once, with the sum of its shares.""",
    edits=walk("""
waiting = [(self, ones)]
while waiting:
    node, upstream = waiting.pop()
    if node.requires_grad and not node.operands:
        node.grad = node.grad + upstream
    waiting += node.step_back(upstream)
"""),
    sign=signs.every_path,
)
lab.mistake(
    "frozen-updated",
    "A frozen leaf gets a gradient",
    "A leaf with requires_grad=False keeps zeros, whatever arrives there.",
    edits={IS_LIVE_LEAF: "if not node.operands:"},
    examples=["frozen"],
)
lab.mistake(
    "non-leaf-stores",
    "Intermediate results keep a gradient",
    """Only leaves may end up with anything in `.grad`. Keep the gradients that are on their way
    somewhere that lasts for one backward only.""",
    edits={IS_LIVE_LEAF: "if node.requires_grad:"},
    examples=["non-leaf"],
)
lab.mistake(
    "stale-gradient",
    "A second backward sends the first one's gradients again",
    "What the first backward left on intermediate results travels down again with the second.",
    edits={
        IS_LIVE_LEAF: "if node.requires_grad:",
        "step_back(upstream):": "step_back(upstream if node is self else node.grad):",
    },
    examples=["again"],
    follows=["non-leaf-stores"],
)
lab.mistake(
    "leaf-overwritten",
    "A second backward replaces a leaf's gradient",
    "Leaves accumulate: backward adds to what `.grad` holds, and only zero_grad clears it.",
    edits={STORE: "node.grad = upstream"},
    examples=["twice"],
)
lab.mistake(
    "graph-used-up",
    "A second backward adds nothing",
    """The first walk left something behind, such as a mark on visited tensors, or it erased the
    history. The same graph must work again.""",
    edits={COLLECT: f'{COLLECT}\n            node.history = ["leaf", None, None]'},
    examples=["twice"],
)
