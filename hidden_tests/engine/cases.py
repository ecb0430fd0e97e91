"""The lines that the `run` probe executes: small graphs, random ones and whole models."""

import re

from leafgrade.authoring import Case

from .probes import growth, run

LEAVES = "abcdefgh"
BACKWARD = "out.backward(upstream)"

# No tensor is used twice in these.
TREES = [
    "out = mix(a, b)",
    "s = flip(a); out = mix(s, b)",
    "s = mix(a, b); t = flip(s); out = mix(c, t)",
    "s = mix(a, b, k=-1); t = mix(c, d); out = mix(s, t)",
]
SAME_OPERAND = "out = mix(a, a)"
LEAF_TWICE = "s = flip(a); t = mix(a, b); out = mix(s, t)"
SHARED_ARRAY = "s = mix(a, b); t = mix(a, c, k=3); out = mix(s, t)"
EVEN_DIAMOND = "s = flip(a); t = flip(s); v = mix(s, b); out = mix(t, v)"
SHORT_SIDE_LEFT = "s = flip(a); t = flip(s); v = mix(t, b); out = mix(s, v)"
SHORT_SIDE_RIGHT = "s = flip(a); t = flip(s); v = mix(t, b); out = mix(v, s)"
FOUR_USES = "s = flip(a); t = mix(s, s); v = mix(t, s, k=3); out = mix(s, v)"
SHARE_OF_ZEROS = "s = flip(a); t = flip(s); v = mix(t, b, k=0); out = mix(v, s)"
# A walk that does not wait reaches s or v twice, whichever side it takes first.
TWO_DIAMONDS = "s = mix(a, b); v = mix(s, flip(flip(s))); out = mix(flip(flip(v)), v)"
SHARES_CANCEL = "s = flip(a); t = mix(s, b, k=-2); v = mix(s, a); out = mix(t, v)"

# Each model comes with the shapes of a, b, c... and of its output.
MODELS = [
    ("out = (a + b) + a", [(2, 3), (2, 3)], (2, 3)),
    ("out = (a + b) * (a - b)", [(3,), (2, 3)], (2, 3)),
    ("s = a * b; out = (s - c) * s", [(2, 1), (3,), ()], (2, 3)),
    ("out = a / (b * b + 1) - b / (a.exp() + 2)", [(3,), (2, 1, 1)], (2, 1, 3)),
    (
        "s = (a @ b + c).relu(); out = ((s @ d).tanh() ** 2).mean()",
        [(2, 3), (3, 4), (4,), (4,)],
        (),
    ),
    ("s = a.exp(); out = (s / s.sum(axis=-1, keepdims=True)).log() * b", [(2, 3), (2, 1)], (2, 3)),
    ("s = a - a.mean(axis=0); out = s / ((s * s).mean(axis=0) + 1) ** 0.5", [(3, 2)], (3, 2)),
    ("out = (1 - a.transpose().flatten().elu()).dot(b.reshape(6, 2))", [(2, 3), (3, 4)], (2,)),
    ("s = a.sum(); out = (2 * s).sigmoid() * s - (-b).leaky_relu() / 4", [(2,), ()], ()),
    ("out = a.reshape(3, 2).transpose() * b", [(2, 3), (2, 3)], (2, 3)),
]


def lines_of(graph, ending=BACKWARD):
    return f"{graph}; {ending}".split("; ")


def leaves_of(lines):
    return sorted(set(re.findall(rf"\b[{LEAVES}]\b", " ".join(lines))))


def script(lines, value, watch=None, frozen=""):
    """A case that gets each array from `value(name)`, and by default watches the leaves."""
    leaves = leaves_of(lines)
    names = leaves + ["upstream"] * ("upstream" in " ".join(lines))
    return Case(
        run,
        lines=lines,
        watch=watch or [f"{leaf}.grad" for leaf in leaves],
        frozen=frozen,
        **{name: value(name) for name in names},
    )


def forgiven(line):
    """For a call whose errors belong to another topic."""
    return ["try:", f"    {line}", "except Exception:", "    pass"]


def doublings(count):
    return ["out = a", f"for _ in range({count}):", "    out = mix(out, out, k=0.5)", BACKWARD]


def chain(count, step="flip(out)"):
    loop = ["out = a", f"for _ in range({count}):", f"    out = {step}"]
    return [*loop, "with short_stack():", f"    {BACKWARD}"]


def two_chains(value):
    """Four times the length takes a sort under five times the work, and a search seven or more.

    The lengths never vary, so that a file near the limit fares the same in the sample test.
    """
    return Case(growth, short=16, long=64, limit=6, value=value)


def tangle(draw):
    """A random graph in which each step uses the last one, and perhaps any earlier tensor."""
    names, steps = ["a", "b"], []
    for name in [*"stuvw"[: draw.integer(3, 5)], "out"]:
        left, right = draw.shuffled([names[-1], draw.choice(names)])
        mixed = f"mix({left}, {right}, k={draw.choice([1, -1])})"
        steps.append(f"{name} = " + (f"flip({names[-1]})" if draw.chance(0.25) else mixed))
        names.append(name)
    return "; ".join(steps)
