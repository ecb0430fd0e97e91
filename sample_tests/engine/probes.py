"""Probes of the `engine` lab. Each runs a few lines on a student's file and returns what it saw."""

import functools
import re

import numpy as np

# Lines that use one of these names get its definition. They are text, so that an example can be
# pasted just as it ran. With operations of its own, a test of backward needs none of the rules.
DEFINITIONS = {
    "flip": """\
def flip(x):
    return Tensor.record("flip", np.flip(x.arr), x)
RULES["flip"] = lambda node, upstream: np.flip(upstream)
""",
    "mix": """\
def mix(x, y, k=2):
    return Tensor.record("mix", k * (x.arr + y.arr), x, y, k=k)
def grad_mix(node, upstream):
    mixes_stepped.append(node)
    share = node.settings["k"] * upstream
    return share, share
RULES["mix"], mixes_stepped = grad_mix, []
""",
    "weigh": """\
def weigh(x, weights):
    return Tensor.record("weigh", weights * x.arr, x, weights=weights)
RULES["weigh"] = lambda node, upstream: node.settings["weights"] * upstream
""",
    "short_stack": """\
import contextlib, sys
@contextlib.contextmanager
def short_stack():
    limit, set_limit = sys.getrecursionlimit(), sys.setrecursionlimit
    set_limit(250)
    sys.setrecursionlimit = lambda limit: None
    try:
        yield
    finally:
        sys.setrecursionlimit = set_limit
        set_limit(limit)
""",
}


def rule(student, formula, upstream, **operands):
    """Call the rule of one operation, with no backward involved."""
    tensors = {name: student.Tensor(arr.copy()) for name, arr in operands.items()}
    node = eval(_compiled(formula, "eval"), dict(tensors))
    held = [np.array(upstream), node.arr, node.grad]
    for tensor in tensors.values():
        held += [tensor.arr, tensor.grad]
    before = [arr.tobytes() for arr in held]
    returned = student.RULES[node.history[0]](node, held[0])
    if len(operands) == 1:
        seen = {"gradient of a": returned}
    else:
        to_a, to_b = returned
        seen = {"gradient of a": to_a, "gradient of b": to_b}
    seen["the rule changed no array"] = before == [arr.tobytes() for arr in held]
    return seen


def show_rule(formula, upstream, **operands):
    lines = [
        "import numpy as np",
        *_making(operands, upstream),
        f"node = {formula}",
        "print(RULES[node.history[0]](node, upstream))",
        'print("upstream is now", upstream)',
    ]
    shapes = " and ".join(f"{name} of shape {arr.shape}" for name, arr in operands.items())
    return {"title": f"the rule for {formula}, with {shapes}", "script": "\n".join(lines)}


def unbroadcast(student, gradient, shape):
    """Call unbroadcast alone."""
    return student.unbroadcast(gradient.copy(), shape)


def show_unbroadcast(gradient, shape):
    return {
        "title": f"unbroadcast from {gradient.shape} to {shape}",
        "script": f"import numpy as np\nprint(unbroadcast(np.array({gradient.tolist()}), {shape}))",
    }


def run(student, lines, watch, upstream=None, frozen="", **leaves):
    """Make the leaves, run `lines`, and look at each expression in `watch`."""
    names = {"np": np, "Tensor": student.Tensor, "RULES": student.RULES}
    names["upstream"] = None if upstream is None else np.array(upstream)
    for name, arr in leaves.items():
        names[name] = student.Tensor(arr.copy(), name not in frozen)
    text = "\n".join(lines)
    for source in [*_definitions(text), text]:
        exec(_compiled(source, "exec"), names)
    return {seen: eval(_compiled(seen, "eval"), names) for seen in watch}


def show_run(lines, watch, upstream=None, frozen="", **leaves):
    script = ["import numpy as np", *_definitions("\n".join(lines))]
    script += [*_making(leaves, upstream, frozen), *lines]
    script += [f'print("{seen}", {seen}, sep="\\n")' for seen in watch]
    title = "; ".join(lines).replace(":;    ", ":")
    if frozen:
        title += f", with {' and '.join(frozen)} frozen"
    return {"title": title, "script": "\n".join(script), "graph": _graph(lines, frozen, leaves)}


def given_code(student):
    """The given code: what is recorded, the forward values and no_grad."""
    a = student.Tensor(np.array([[1.0, -2.0, 0.0], [3.0, 0.5, -1.0]]))
    b = student.full(3, 2, requires_grad=False)
    results = [a + b, a - b, a * b, a / b, -a, a + 2, 3 * a, a**2, a @ b, a.transpose()]
    results += [a.flatten(), a.sum(0), a.mean(-1), a.exp(), b.log(), a.sigmoid(), a.tanh()]
    results += [a.relu(), a.leaky_relu(), a.elu()]
    with student.no_grad():
        unrecorded = a + b
    return {
        "operations": [result.history[0] for result in results],
        "values": [result.arr for result in results],
        "requires_grad": [result.requires_grad for result in results],
        "under no_grad": [unrecorded.history[0], unrecorded.requires_grad],
    }


@functools.lru_cache(maxsize=None)
def _compiled(source, mode):
    return compile(source, "<test>", mode)


def _definitions(text):
    return [source for name, source in DEFINITIONS.items() if name + "(" in text]


def _making(leaves, upstream, frozen=""):
    for name, arr in leaves.items():
        flag = ", requires_grad=False" if name in frozen else ""
        yield f"{name} = Tensor(np.array({arr.tolist()}){flag})"
    if upstream is not None:
        yield f"upstream = np.array({upstream.tolist()})"


def _graph(lines, frozen, leaves):
    """The nodes to draw, if every step is one plain call of flip or mix."""
    nodes = [(name, "", (), "frozen" if name in frozen else "") for name in leaves]
    for line in lines:
        step = re.fullmatch(r"(\w+) = (flip|mix)\((\w+)(?:, (\w+))?(?:, k=.*)?\)", line)
        if step:
            nodes.append((step[1], step[2], tuple(filter(None, step.groups()[2:]))))
        elif re.match(r"\s*\w+ = ", line):
            return []
    return nodes
