"""The topics of `Module`. Their trees are made of bare modules, so they need no layer."""

from ..cases import LISTED, PRINTED, network, sides
from ..lab import lab

PARAMETER_NAMES = ["weight", "bias", "scale", "shift"]
CHILD_NAMES = ["head", "body", "tail", "block", "stem"]


def tree(draw, children):
    """The paths of `net` and of modules below it, and the lines that make them."""
    paths = ["net"]
    # A child, a grandchild, a second child, and two more levels below the grandchild.
    for parent, name in zip([0, 1, 0, 2, 4], draw.shuffled(CHILD_NAMES)[:children]):
        paths.append(f"{paths[parent]}.{name}")
    return paths, [f"{path} = Module()" for path in paths[1:]]


def filled(draw, paths, count=1):
    """Lines that give each module `count` parameters, all with different numbers."""
    numbers = iter(draw.shuffled(range(1, 20)))
    names = draw.shuffled(PARAMETER_NAMES)[:count]
    return [f"{path}.{name} = Parameter([{next(numbers)}])" for path in paths for name in names]


@lab.topic(points=5, cases=7)
def members(draw):
    """A module's own parameters.

    parameters() is a list of the very Parameter objects assigned to that module, and no more.
    """
    lines = filled(draw, ["net"], draw.each([3, 1, 2]))
    title, more, watch = draw.each(
        [
            ("a module with parameters", [], "isinstance(net.parameters(), list)"),
            (
                "a module with other attributes too",
                ["net.size, net.mask, net.spare, net.table = 3, Tensor([50]), None, np.eye(2)"],
                "(net.size, net.mask.arr, net.spare, net.table, net.training)",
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
            ("a name that begins with _", ["net._gain = Parameter([50])"], "net._gain.arr"),
        ]
    )
    return network(title, lines + more, LISTED, watch)


@lab.topic(points=4, cases=13)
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
    changes += [(kind, "net.part = Module()") for kind in ("parameter", "child")]
    changes += [("parameter", "net.part = Tensor([60])"), ("child", "net.part = 3")]
    kind, change = draw.each(changes)
    lines = [*filled(draw, ["net"], draw.integer(1, 2)), *held[kind]]
    lines += ["list(net.parameters())", change]  # what it listed before must not be remembered
    held_now = "type(getattr(net, 'part', 'gone')).__name__"
    return network(f"{change}, where it was a {kind}", lines, LISTED, held_now)


@lab.topic(points=6, cases=5)
def nested(draw):
    """Parameters of nested modules.

    parameters() reaches every depth, and tells of the tree as it stands at that moment.
    """
    paths, lines = tree(draw, draw.each([2, 3, 5]))
    # In some cases a module has children but no parameter of its own.
    owners = draw.each([paths, paths, paths, paths[1:], paths[2:]])
    lines += filled(draw, owners, draw.integer(1, 2))
    lines += draw.each([[], ["list(net.parameters())", f"{paths[-1]}.gain = Parameter([50])"]])
    return network("nested modules", lines, LISTED, LISTED.replace("net", paths[1]))


@lab.topic(points=4, cases=8)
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
            [f"{top}.gain = {top}.twin = Parameter([50])", f"del {top}.twin"],
            [f"{top}.gain = Parameter([50])", f"{bottom}.twin = Parameter({top}.gain.arr)"],
        ]
    )
    return network("a tree with a shared part", lines)


@lab.topic(points=3, cases=4)
def counting(draw):
    """Counting parameters.

    num_parameters() counts every number in every parameter, frozen or not.
    """
    shapes = [sides(draw, axes) for axes in draw.each([[2, 1], [3], [1, 2, 0], [2, 2]])]
    lines = [
        f"net.{name} = Parameter(np.full({shape}, {number}))"
        for number, (name, shape) in enumerate(zip(PARAMETER_NAMES, shapes))
    ]
    late = ["net.num_parameters()", "net.gain = Parameter([50])"]
    lines += draw.each([[], late, [], ["net.weight.requires_grad = False"]])
    return network("num_parameters", lines, "net.num_parameters()")


@lab.topic(points=4, cases=6)
def to_dict(draw):
    """Saving with to_dict.

    to_dict() maps every dotted path to a copy of the array of the parameter that it leads to.
    """
    paths, lines = tree(draw, draw.each([0, 2, 3, 5, 2, 1]))
    last = paths[-1]
    lines += [*filled(draw, paths), f"{last}.gain = Parameter(W)", "net.size = 3"]
    lines += draw.each(
        [
            [f"net.twin = {last}.gain"],
            [f"net.twin = {last}.gain"],
            [f"net.twin = {last}"],
            ["net.mask = Tensor([50])"],
            ["net.to_dict()", f"{last}.late = Parameter([50])"],
            [f"{last}.gain.requires_grad = False"],
        ]
    )
    lines += ["saved = net.to_dict()", f"{last}.gain.arr += 10"]
    arrays = "all(isinstance(arr, np.ndarray) for arr in saved.values())"
    weight = draw.array(draw.each([(2, 3), (1, 2), (2, 1, 2)]))
    return network("to_dict, then a change", lines, "saved", arrays, W=weight)


@lab.topic(points=5, cases=7)
def modes(draw):
    """Switching with train and eval.

    They set `training` in that module and in all below it, in no other, and return the module.
    """
    paths, lines = tree(draw, draw.each([5, 3, 3]))
    lines += [*filled(draw, paths[:1]), "other = Module()"]
    *before, last = draw.each(
        [
            ["net.eval()"],
            ["net.eval()", "net.train()"],
            ["net.train(mode=False)"],
            [f"{paths[1]}.eval()"],
            [f"{paths[2]}.eval()", "net.train()"],
            ["net.eval()", f"{paths[1]}.train(True)", "net.eval()"],
            ["net.train()", f"{paths[1]}.late = other", "net.eval()"],
        ]
    )
    lines += [f"modules = [{', '.join(paths)}, other]", *before, f"returned = {last}"]
    flags = "[m.training for m in modules]"
    return network(last, lines, flags, f"returned is {last.rpartition('.')[0]}")


@lab.topic(points=3, cases=4)
def printing(draw):
    """Printing a module.

    repr shows the class's name, its extra_repr() and its children, two spaces further in a level.
    """
    paths, lines = tree(draw, draw.each([0, 1, 3, 4]))
    lines += ["class Leaf(Module):", f"    def extra_repr(self): return 'n={draw.integer(1, 99)}'"]
    lines += [*filled(draw, paths[:1]), f"{paths[-1]}.leaf = leaf = Leaf()", "net.empty = Module()"]
    learns = ["leaf.weight = Parameter([1])"]
    block = ["class Block(Module): pass", "net.more = Block()", "net.more.leaf = Leaf()"]
    lines += draw.each([["net.twin = leaf"], block, ["repr(net)", "net.late = Leaf()"], learns])
    return network("repr", lines, PRINTED, "repr(leaf)")
