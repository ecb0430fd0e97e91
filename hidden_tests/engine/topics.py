"""The topics about `backward`, after those about the rules. Only the last needs both."""

import re

from . import scripts
from .rule_topics import lab
from .scripts import BACKWARD, LEAVES, MODELS, TREES, chain, doublings, lines_of, script


def drawn(draw, lines, **options):
    shape = draw.choice([(3,), (2,), (2, 3)])
    return script(lines, lambda _: draw.array(shape, 1, 9), **options)


def weighed(draw, lines, **options):
    """`upstream` enters through a last operation, so ignoring the argument costs nothing here."""
    call = r"weigh(\1, upstream).backward(np.ones(\1.shape))"
    lines = [re.sub(r"(\w+)\.backward\(upstream\)", call, line) for line in lines]
    return drawn(draw, lines, **options)


@lab.topic(points=8, cases=7)
def trees(draw):
    """Chains and trees.

    backward takes its argument, or ones, back to every leaf, also when called on a leaf.
    """
    plain = [lines_of(TREES[0], "out.backward()"), lines_of(TREES[2], "out.backward()")]
    return drawn(draw, draw.each([*map(lines_of, TREES), *plain, ["a.backward(upstream)"]]))


@lab.topic(points=10, cases=12)
def sharing(draw):
    """Tensors used more than once.

    A tensor's gradient is the sum of the shares from all its uses, however long their paths.
    """
    graph = draw.each(
        [scripts.SAME_OPERAND, scripts.LEAF_TWICE, scripts.SHARED_ARRAY, scripts.EVEN_DIAMOND]
        + [scripts.SHORT_SIDE_LEFT, scripts.SHORT_SIDE_RIGHT]
        + ["s = flip(a); t = mix(s, b); v = mix(c, s, k=3); out = mix(v, t)"]
        + [None] * 5
    )
    return weighed(draw, lines_of(graph or scripts.tangle(draw)))


@lab.topic(points=4, cases=2)
def once(draw):
    """Each operation once.

    backward steps through each operation once, so 60 doublings take 60 steps.
    """
    return weighed(draw, doublings(draw.each([60, 7])), watch=["a.grad", "len(mixes_stepped)"])


@lab.topic(points=4, cases=1)
def depth(draw):
    """Deep graphs.

    backward uses no recursion, so a chain of any length works.
    """
    return weighed(draw, chain(draw.integer(500, 600)))


@lab.topic(points=3, cases=5)
def frozen(draw):
    """Frozen leaves.

    A leaf with requires_grad=False keeps zeros while the others get their gradients.
    The flag is read when backward runs.
    """
    graph, leaves, change = draw.each(
        [
            (TREES[0], "a", ""),
            (TREES[2], "b", ""),
            (TREES[3], "ab", ""),
            (TREES[1], "", "a.requires_grad = False; "),
            (TREES[0], "b", "b.requires_grad = True; "),
        ]
    )
    return weighed(draw, lines_of(graph, change + BACKWARD), frozen=leaves)


@lab.topic(points=3, cases=2)
def non_leaves(draw):
    """Non-leaves stay at zero.

    Only leaves store gradients. Every intermediate result, and the output, keeps zeros.
    """
    # The leaf shows that backward really ran.
    watch = ["s.grad", "t.grad", "out.grad", "c.grad"]
    lines = lines_of(draw.each(TREES[2:]), "out.backward(np.ones(out.shape))")
    return drawn(draw, lines, watch=watch)


@lab.topic(points=4, cases=4)
def accumulation(draw):
    """Leaves accumulate.

    Each backward adds to what a leaf holds, until zero_grad. The graph can be walked again.
    """
    ending = draw.each(
        [
            f"{BACKWARD}; {BACKWARD}",
            f"{BACKWARD}; a.zero_grad(); {BACKWARD}",
            f"{BACKWARD}; v = mix(s, b, k=3); v.backward(upstream)",
            f"{BACKWARD}; {BACKWARD}; {BACKWARD}",
        ]
    )
    return weighed(draw, lines_of(draw.each([TREES[1], TREES[2], TREES[1], TREES[0]]), ending))


@lab.topic(points=8, cases=len(MODELS))
def together(draw):
    """Everything together.

    Small models that need backward, unbroadcast and the rules at once.
    """
    graph, leaf_shapes, result_shape = draw.each(MODELS)
    shapes = {**dict(zip(LEAVES, leaf_shapes)), "upstream": result_shape}
    lines = lines_of(graph)
    watch = [f"{leaf}.grad" for leaf in scripts.leaves_of(lines)]
    return script(lines, lambda name: draw.array(shapes[name], -2, 2), [*watch, "out.arr"])
