"""The graded topics of `tensor`.

Each keeps to the simplest graphs that test its rule, so that a mistake elsewhere does not cost it.
Only `mixed` puts everything together.
"""

from .cases import LEAF_NAMES, parsed, random_graph
from .lab import lab

# No tensor is used twice, and nothing but ones arrives at a product.
SIMPLE = ["a + b", "a @ b", "(a + b) @ c", "(a @ b) + c", "a @ (b + c)", "a + (b + c)"]
LONG_SUM = " + ".join(LEAF_NAMES[:14])


def square(draw, graph):
    side = draw.integer(2, 3)
    return graph.values(draw, lambda: side)


def oblong(draw, graph, smallest=1):
    """Sides that differ wherever the operations let them."""
    sides = iter(draw.shuffled(range(smallest, 5)) * 10)
    return graph.values(draw, lambda: next(sides))


def some_leaves(draw, graph):
    """At least one leaf, and never all of them."""
    return "".join(sorted(draw.shuffled(graph.leaves)[: draw.integer(1, len(graph.leaves) - 1)]))


def product_of(*sides):
    """Makes a @ b, of shapes (m, k) and (k, n)."""
    return lambda draw: parsed("a @ b").case(
        {"a": draw.array(sides[:2]), "b": draw.array(sides[1:])}
    )


def zeros_arrive(draw):
    graph = parsed("((a @ b) + c) @ d")
    values = square(draw, graph)
    values["d"][:] = 0
    return graph.case(values)


def same_operand_inside(draw):
    graph = parsed("((a + ((a + a) + (a @ a))) + a) @ b")
    return graph.case(square(draw, graph))


def same_operand_frozen(draw):
    graph = parsed("((a + a) + (a @ a)) + b")
    return graph.case(square(draw, graph), frozen="a")


def both_frozen_late(draw):
    graph = parsed("((a + b) @ c) + (a @ b)")
    return graph.case(square(draw, graph), flipped="ab")


def arriving_sum_is_zero(draw):
    graph = parsed("((a @ b) + c) @ d")
    values = graph.values(draw, lambda: 2)
    values["d"][1] = -values["d"][0]
    values["d"][:, 1] = values["d"][:, 0]
    return graph.case(values)


def integers_reused(draw):
    graph = parsed("s = a + b; a + ((s @ a) + s)")
    values = {name: draw.array((2, 2), -9, 9, 1).astype(int) for name in graph.leaves}
    return graph.case(values, again=True)


# Random graphs meet these on some seeds only.
CORNERS = [zeros_arrive, same_operand_inside, same_operand_frozen, integers_reused]
CORNERS += [product_of(*sides) for sides in [(1, 3, 1), (2, 1, 3), (2, 2, 3), (3, 2, 2)]]
CORNERS += [both_frozen_late, arriving_sum_is_zero]


@lab.topic(points=10, cases=8)
def addition(draw):
    """Sums.

    In a sum of different leaves, of any shape and depth, every leaf gets its gradient.
    """
    formula = draw.each(
        ["a + b", "(a + b) + c", "a + (b + c)", None, "a + b", None, LONG_SUM, None]
    )
    graph = parsed(formula) if formula else random_graph(draw, draw.integer(3, 4), "+")
    return graph.case(oblong(draw, graph))


@lab.topic(points=10, cases=6)
def product(draw):
    """One square product.

    Both operands of a @ b get the right gradient, to two decimals.
    """
    graph = parsed("a @ b")
    return graph.case(square(draw, graph))


@lab.topic(points=10, cases=10)
def non_square(draw):
    """Non-square products.

    Operands need not be square, and each gradient has exactly its tensor's shape.
    """
    graph = parsed(draw.each(["a @ b", "a @ b", "(a + b) @ c", "a @ (b + c)", "(a @ b) + c"]))
    return graph.case(oblong(draw, graph, smallest=draw.each([2, 1])))


@lab.topic(points=15, cases=10)
def chains(draw):
    """The chain rule.

    Each operation passes on the gradient that arrives from the next one.
    """
    formulas = ["(a @ b) @ c", "a @ (b @ c)", "(a + b) @ c", "a @ (b + c)", "((a @ b) + c) @ d"]
    formula = draw.each([*formulas, "((a + b) + c) @ d", "(a @ b) @ (c @ d)", None, None, None])
    graph = parsed(formula) if formula else random_graph(draw, draw.integer(3, 5), "+@@")
    return graph.case(square(draw, graph))


@lab.topic(points=5, cases=8)
def same_operand(draw):
    """The same operand twice.

    a + a and a @ a count both uses of a. Two tensors with equal values are still two tensors.
    """
    graph = parsed(draw.each(["a + a", "a @ a", "a + b", "a @ b"]))
    values = square(draw, graph)
    return graph.case({name: values["a"].copy() for name in values})


@lab.topic(points=10, cases=10)
def reused_leaves(draw):
    """Leaves used more than once.

    A leaf's gradient is the sum over every path from the output to that leaf.
    """
    formulas = ["(a + b) + a", "(a @ b) + (b @ a)", "a + (a @ b)", "(a + b) @ a", "(a @ b) + a"]
    others = ["a + (b + a)", "(a + b) + (c + a)", "(a @ b) + (a @ c)", "(a + b) @ (b + c)"]
    graph = parsed(draw.each([*formulas, *others, "((a + b) + a) + (b + a)"]))
    return graph.case(square(draw, graph))


@lab.topic(points=5, cases=9)
def reused_results(draw):
    """Results used more than once.

    An intermediate result can feed many operations, and every use of it counts exactly once.
    """
    uses = ["s + s", "(s + c) + s", "s + (s + c)", "(s @ c) + (s @ s)", "(s @ c) + (d @ s)"]
    deeper = ["s = a @ b; (s + c) + s", "s = a @ b; s + (c + (d + s))", "s = a @ b; s + s"]
    formulas = [f"s = a + b; {use}" for use in [*uses, "t = s + c; (t + s) + t"]]
    graph = parsed(draw.each(formulas + deeper))
    return graph.case(square(draw, graph))


@lab.topic(points=10, cases=14)
def frozen(draw):
    """Frozen leaves.

    A leaf with requires_grad=False keeps a gradient of zeros while the others get theirs.
    The flag is read when backward runs.
    """
    formula, built_frozen, flipped = draw.each(
        [(formula, leaf, "") for formula in SIMPLE[:2] for leaf in "ab"]
        + [(formula, None, "") for formula in SIMPLE[2:]]
        + [("(a + b) @ c", "ab", ""), ("(a @ b) + c", "ab", "")]
        + [("a @ b", "", "a"), ("(a + b) + c", "", "b"), ("a @ b", "b", "b"), ("a + b", "a", "a")]
    )
    graph = parsed(formula)
    built_frozen = some_leaves(draw, graph) if built_frozen is None else built_frozen
    return graph.case(square(draw, graph), frozen=built_frozen, flipped=flipped)


@lab.topic(points=5, cases=8)
def non_leaves(draw):
    """Non-leaves stay at zero.

    Only leaves store gradients. Every intermediate result, and the output, keeps zeros.
    """
    # The leaf beside each graph shows that backward really ran.
    formula, live = draw.each(
        [
            ("(a + b) + c", "abc"),
            ("((a + b) @ c) + d", "d"),
            ("a + (b @ c)", "a"),
            ("(a @ (b + c)) + d", "d"),
            ("a @ b", ""),
            ("((a + b) @ c) + a", ""),
            ("((a @ b) @ c) + d", "d"),
            ("s = a + b; s + (s + c)", ""),
        ]
    )
    graph = parsed(formula)
    return graph.case(square(draw, graph), watch=[*graph.nodes, *live])


@lab.topic(points=5, cases=6)
def repeat(draw):
    """Running backward again.

    After zero_grad on the leaves, backward on the same graph gives the same result again.
    """
    graph = parsed(draw.each(SIMPLE))
    return graph.case(square(draw, graph), again=True)


@lab.topic(points=5, cases=6)
def integers(draw):
    """Integer matrices.

    Operands may be all int as well as all float.
    """
    graph = parsed(draw.each(SIMPLE))
    return graph.case({name: draw.array((2, 2), -9, 9, 1).astype(int) for name in graph.leaves})


@lab.topic(points=10, cases=24 + len(CORNERS))
def mixed(draw):
    """Everything together.

    Random graphs that mix non-square shapes, reuse, frozen leaves, integers and a second backward.
    """
    # Frozen operands of deep non-square products are too rare to leave to chance.
    fixed = [("(a @ b) @ c", "a"), ("a @ (b @ c)", "c"), ("(a @ b) @ c", "ab")]
    fixed += [("a @ (b @ c)", "bc"), ("(a @ b) @ (c @ d)", "")]
    kind = draw.each(fixed + [(None, "")] * 19 + CORNERS)
    if callable(kind):
        return kind(draw)
    formula, built_frozen = kind
    if formula:
        graph = parsed(formula)
        return graph.case(oblong(draw, graph, smallest=2), frozen=built_frozen)

    graph = random_graph(draw, draw.integer(2, 6), "+@", reuse_leaves=0.25, reuse_nodes=0.3)
    values, flipped = oblong(draw, graph), ""
    if len(graph.leaves) > 1 and draw.chance(0.5):
        built_frozen = some_leaves(draw, graph)
        if graph.can_unfreeze(built_frozen) and draw.chance(0.3):
            flipped = built_frozen[0]
    if draw.chance(0.15):
        values[draw.choice(graph.leaves)][0] = 0
    if draw.chance(0.15):
        values = {name: arr.round().astype(int) for name, arr in values.items()}
    return graph.case(values, frozen=built_frozen, flipped=flipped, again=draw.chance(0.25))
