"""The topics of `Module`. Their trees are made of bare modules, so they need no layer."""

from .scripts import LISTED, network, sides
from .topics import lab

PARAMETER_NAMES = ["weight", "bias", "scale", "shift"]
CHILD_NAMES = ["head", "body", "tail", "block"]


def tree(draw, children):
    """The paths of `net` and of modules below it, and the lines that make them."""
    paths = ["net"]
    # A child, a grandchild, a second child, and one anywhere.
    for parent, name in zip([0, 1, 0, draw.integer(1, 3)], draw.shuffled(CHILD_NAMES)[:children]):
        paths.append(f"{paths[parent]}.{name}")
    return paths, [f"{path} = Module()" for path in paths[1:]]


def filled(draw, paths, count=1):
    """Lines that give each module `count` parameters, all with different numbers."""
    numbers = iter(draw.shuffled(range(1, 20)))
    names = draw.shuffled(PARAMETER_NAMES)[:count]
    return [f"{path}.{name} = Parameter([{next(numbers)}])" for path in paths for name in names]


@lab.topic(points=5, cases=6)
def members(draw):
    """A module's own parameters.

    parameters() lists the very Parameter objects that were assigned to that module, and no more.
    """
    lines = filled(draw, ["net"], draw.integer(1, 3))
    title, more, watch = draw.each(
        [
            ("a module with parameters", [], "net.training"),
            (
                "a module with other attributes too",
                ["net.size, net.mask, net.spare = 3, Tensor([50]), None"],
                "(net.size, net.mask.arr, net.spare)",
            ),
            (
                "two separate modules",
                ["other = Module()", "other.gain = Parameter([50])"],
                "[p.arr for p in other.parameters()]",
            ),
            (
                "a module that holds w",
                ["w = Parameter([50])", "net.gain = w"],
                "(net.gain is w, any(p is w for p in net.parameters()))",
            ),
            (
                "a module with a frozen parameter",
                ["net.gain = Parameter([50], requires_grad=False)"],
                "net.gain.arr",
            ),
            (
                "two parameters with equal values",
                ["net.gain, net.twin = Parameter([50]), Parameter([50])"],
                "net.gain is net.twin",
            ),
        ]
    )
    return network(title, lines + more, LISTED, watch)


@lab.topic(points=4, cases=10)
def replacing(draw):
    """Replacing and deleting members.

    A member that is overwritten or deleted is a member no longer.
    """
    held = {
        "parameter": ["net.part = Parameter([50])"],
        "child": ["net.part = Module()", "net.part.gain = Parameter([50])"],
        "plain attribute": ["net.part = None"],
    }
    clear, delete, new = "net.part = None", "del net.part", "net.part = Parameter([60])"
    changes = [(kind, change) for kind in held for change in (clear, delete, new)]
    kind, change = draw.each([*changes, ("parameter", "net.part = Tensor([60])")])
    lines = [*filled(draw, ["net"], draw.integer(1, 2)), *held[kind], change]
    return network(f"{change}, where it was a {kind}", lines, LISTED, "hasattr(net, 'part')")


@lab.topic(points=6, cases=6)
def nested(draw):
    """Parameters of nested modules.

    parameters() reaches every depth, and tells of the tree as it stands at that moment.
    """
    paths, lines = tree(draw, draw.each([2, 3, 4]))
    lines += filled(draw, paths[draw.integer(0, 1) :], draw.integer(1, 2))
    lines += draw.each([[], ["list(net.parameters())", f"{paths[-1]}.gain = Parameter([50])"]])
    return network("nested modules", lines, LISTED, LISTED.replace("net", paths[1]))


@lab.topic(points=4, cases=6)
def shared(draw):
    """Shared parameters and layers.

    A parameter that can be reached in several ways is listed once.
    """
    paths, lines = tree(draw, 2)
    top, middle, bottom = paths
    lines += filled(draw, paths)
    lines += draw.each(
        [
            [f"{top}.gain = {top}.twin = Parameter([50])"],
            [f"{top}.twin = {middle}"],
            [f"{top}.twin = {bottom}"],
            [f"{top}.gain = {bottom}.gain = Parameter([50])"],
            [f"{top}.other = Module()", f"{top}.other.gain = {middle}.twin = Parameter([50])"],
            [f"{top}.gain = {top}.twin = Parameter([50])", f"{top}.gain = None"],
        ]
    )
    return network("a tree with a shared part", lines)


@lab.topic(points=3, cases=4)
def counting(draw):
    """Counting parameters.

    num_parameters() counts every number in every parameter.
    """
    shapes = [sides(draw, axes) for axes in draw.each([[2, 1], [3], [1, 2, 0], [2, 2]])]
    lines = [f"net.{n} = Parameter(np.zeros({s}))" for n, s in zip(PARAMETER_NAMES, shapes)]
    return network("num_parameters", lines, "net.num_parameters()")


@lab.topic(points=4, cases=6)
def to_dict(draw):
    """Saving with to_dict.

    to_dict() maps every dotted path to a copy of the array of the parameter that it leads to.
    """
    paths, lines = tree(draw, draw.each([0, 2, 3]))
    lines += [*filled(draw, paths), f"{paths[-1]}.gain = Parameter(W)", "net.size = 3"]
    lines += draw.each([[], [f"net.twin = {paths[-1]}.gain"]])
    lines += ["saved = net.to_dict()", f"{paths[-1]}.gain.arr += 10"]
    return network("to_dict, then a change", lines, "saved", W=draw.array(sides(draw, 2, 1)))


@lab.topic(points=5, cases=6)
def modes(draw):
    """Switching with train and eval.

    They set `training` in that module and in all below it, in no other, and return the module.
    """
    paths, lines = tree(draw, draw.integer(3, 4))
    lines += [*filled(draw, paths[:1]), "other = Module()"]
    *before, last = draw.each(
        [
            ["net.eval()"],
            ["net.eval()", "net.train()"],
            ["net.train(False)"],
            [f"{paths[1]}.eval()"],
            [f"{paths[2]}.eval()", "net.train()"],
            ["net.eval()", f"{paths[1]}.train(True)", "net.eval()"],
        ]
    )
    lines += [*before, f"returned = {last}"]
    flags = f"[m.training for m in ({', '.join(paths)}, other)]"
    return network(last, lines, flags, f"returned is {last.rpartition('.')[0]}")


@lab.topic(points=3, cases=4)
def printing(draw):
    """Printing a module.

    repr shows the class's name, its extra_repr() and its children, two spaces further in a level.
    """
    paths, lines = tree(draw, draw.each([0, 1, 3, 4]))
    lines += ["class Leaf(Module):", f"    def extra_repr(self): return 'n={draw.integer(1, 99)}'"]
    lines += [*filled(draw, paths[:1]), f"{paths[-1]}.leaf = Leaf()", "net.empty = Module()"]
    return network("repr", lines, "repr(net).splitlines()")
