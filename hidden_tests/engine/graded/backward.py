"""The topics about `backward`, after those about the rules. Only the last needs both."""

import re

from .. import cases
from ..cases import BACKWARD, LEAVES, MODELS, TREES, chain, doublings, forgiven, lines_of, script
from ..lab import lab


def drawn(draw, lines, shape=None, **options):
    if shape is None:
        shape = draw.each([(3,), (2, 3), (2,)])
    return script(lines, lambda _: draw.array(shape, 1, 9), **options)


def weighed(draw, lines, **options):
    """`upstream` enters through a last operation, so ignoring the argument costs nothing here."""
    call = r"weigh(\1, upstream).backward(np.ones(\1.shape))"
    lines = [re.sub(r"(\w+)\.backward\(upstream\)", call, line) for line in lines]
    return drawn(draw, lines, **options)


@lab.topic(points=8, cases=11)
def trees(draw):
    """Chains and trees.

    backward takes its argument, or ones, back to every leaf, also when called on a leaf.
    """
    lines, shape = draw.each(
        [(lines_of(tree), None) for tree in TREES]
        + [(lines_of(TREES[0], "out.backward()"), (2, 1, 3))]
        + [(lines_of(TREES[2], "out.backward()"), (2, 2))]
        + [(lines_of(TREES[1], "out.backward()"), ())]
        + [(lines_of(TREES[0], "out.backward(0 * upstream)"), None)]
        + [(["a.backward(upstream)"], None), (["a.backward()"], None)]
        + [(lines_of("out = mix(a, b, k=0.25)", "out.backward(upstream.astype(int))"), None)]
    )
    return drawn(draw, lines, shape)


@lab.topic(points=10, cases=13)
def sharing(draw):
    """Tensors used more than once.

    A tensor's gradient is the sum of the shares from all its uses, however long their paths.
    """
    graph = draw.each(
        [cases.SAME_OPERAND, cases.LEAF_TWICE, cases.SHARED_ARRAY, cases.EVEN_DIAMOND]
        + [cases.SHORT_SIDE_LEFT, cases.SHORT_SIDE_RIGHT]
        + ["s = flip(a); t = mix(s, b); v = mix(c, s, k=3); out = mix(v, t)"]
        + [cases.FOUR_USES, cases.SHARE_OF_ZEROS, cases.SHARES_CANCEL]
        + [None] * 3
    )
    return weighed(draw, lines_of(graph or cases.tangle(draw)))


@lab.topic(points=4, cases=3)
def once(draw):
    """Each operation once.

    backward steps through each operation once, so 60 doublings take 60 steps.
    """
    steps = "len(mixes_stepped)"
    lines, watch = draw.each(
        [(doublings(count), ["a.grad", steps]) for count in (60, 7)]
        + [(lines_of(cases.TWO_DIAMONDS), [steps])]
    )
    return weighed(draw, lines, watch=watch)


@lab.topic(points=4, cases=3)
def depth(draw):
    """Deep graphs.

    backward uses no recursion, and its work grows in proportion to the length of a chain.
    """
    # Just longer than the stack is allowed to grow, and once down each side.
    step = draw.each(["flip(out)", "mix(Tensor(a.arr), out, k=1)", None])
    if step is None:
        return cases.two_chains(draw.number(2, 9))
    return weighed(draw, chain(draw.integer(122, 126), step), shape=(2,))


@lab.topic(points=3, cases=7)
def frozen(draw):
    """Frozen leaves.

    A leaf with requires_grad=False keeps zeros while the others get their gradients.
    The flag is read when backward runs.
    """
    lines, leaves = draw.each(
        [
            (lines_of(TREES[0]), "a"),
            (lines_of(TREES[2]), "b"),
            (lines_of(TREES[3]), "ab"),
            (lines_of(TREES[1]), "ab"),
            (lines_of(TREES[1], f"a.requires_grad = False; {BACKWARD}"), ""),
            (lines_of(TREES[0], f"b.requires_grad = True; {BACKWARD}"), "b"),
            (forgiven("a.backward(np.ones(a.shape))"), "a"),
        ]
    )
    return weighed(draw, lines, frozen=leaves)


@lab.topic(points=3, cases=3)
def non_leaves(draw):
    """Non-leaves stay at zero.

    Only leaves store gradients. Every intermediate result, and the output, keeps zeros.
    """
    results = ["s.grad", "t.grad", "out.grad"]
    graph = draw.each([*TREES[2:], None])
    if graph is None:
        # With no argument, where s is frozen and t is used twice.
        lines = ["s = flip(a)", "t = mix(s, b)", "out = mix(t, t)", *forgiven("out.backward()")]
        return drawn(draw, lines, watch=results, frozen="a")
    # The leaf shows that backward really ran.
    lines = lines_of(graph, "out.backward(np.ones(out.shape))")
    return drawn(draw, lines, watch=[*results, "c.grad"])


@lab.topic(points=4, cases=5)
def accumulation(draw):
    """Leaves accumulate.

    Each backward adds to what a leaf holds, until zero_grad. The graph can be walked again.
    """
    lines = draw.each(
        [
            lines_of(TREES[1], f"{BACKWARD}; {BACKWARD}"),
            lines_of(TREES[2], f"{BACKWARD}; a.zero_grad(); {BACKWARD}"),
            lines_of(TREES[1], f"{BACKWARD}; v = mix(s, b, k=3); v.backward(upstream)"),
            lines_of(TREES[0], f"{BACKWARD}; {BACKWARD}; {BACKWARD}"),
            # A leaf that keeps the array it is given goes on to add that array to itself.
            ["ones = np.ones(a.shape)", *["a.backward(ones)"] * 3],
        ]
    )
    return weighed(draw, lines)


@lab.topic(points=8, cases=len(MODELS))
def together(draw):
    """Everything together.

    Small models that need backward, unbroadcast and the rules at once.
    """
    graph, leaf_shapes, result_shape = draw.each(MODELS)
    shapes = {**dict(zip(LEAVES, leaf_shapes)), "upstream": result_shape}
    lines = lines_of(graph)
    watch = [f"{leaf}.grad" for leaf in cases.leaves_of(lines)]
    return script(lines, lambda name: draw.array(shapes[name], -2, 2), [*watch, "out.arr"])
