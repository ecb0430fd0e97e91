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
import contextlib, sys, traceback
@contextlib.contextmanager
def short_stack():
    limit, set_limit = sys.getrecursionlimit(), sys.setrecursionlimit
    set_limit(len(list(traceback.walk_stack(sys._getframe()))) + 120)
    sys.setrecursionlimit = lambda limit: None
    try:
        yield
    finally:
        sys.setrecursionlimit = set_limit
        set_limit(limit)
""",
    "work_of_backward": """\
import sys
def work_of_backward(length, value):
    # Counts the lines of your file that run, and each look-up or comparison of a tensor or its id.
    work, your_file = [0], Tensor.step_back.__globals__
    free = {"step_back", "operands", "grad_mix", "counted", "__repr__", "__str__"}
    def counting(method):
        def counted(*arguments):
            work[0] += 1
            return method(*arguments)
        return counted
    def on_line(frame, event, _):
        work[0] += event == "line"
        return on_line
    def on_call(frame, event, _):
        if frame.f_globals is your_file and frame.f_code.co_name not in free:
            return on_line
    class Id(int):
        __eq__, __hash__ = counting(int.__eq__), counting(int.__hash__)
    stand_ins = {"id": lambda x, id=id: Id(id(x)), "print": lambda *_, **__: None}
    stand_ins = {name: value for name, value in stand_ins.items() if name not in your_file}
    equal, hashed, tracer = Tensor.__eq__, Tensor.__hash__, sys.gettrace()
    out = Tensor(np.array([value]))
    for step in range(length):
        leaf = Tensor(np.array([value]))
        out = mix(out, leaf, k=1) if step % 2 else mix(leaf, out, k=1)
    Tensor.__eq__, Tensor.__hash__ = counting(equal), counting(hashed)
    your_file.update(stand_ins)
    sys.settrace(on_call)
    try:
        out.backward(np.ones(1))
    finally:
        sys.settrace(tracer)
        Tensor.__eq__, Tensor.__hash__ = equal, hashed
        for name in stand_ins:
            del your_file[name]
    return work[0]
""",
}


def rule(student, formula, upstream, frozen="", **operands):
    """Call the rule of one operation, with no backward involved."""
    tensors = {
        name: student.Tensor(arr.copy(), name not in frozen) for name, arr in operands.items()
    }
    node = eval(_compiled(formula, "eval"), dict(tensors))
    upstream = np.array(upstream)
    before = _contents(upstream, node, *tensors.values())
    returned = student.RULES[node.history[0]](node, upstream)
    if len(operands) == 1:
        seen = {"gradient of a": returned}
    else:
        to_a, to_b = returned
        seen = {"gradient of a": to_a, "gradient of b": to_b}
    seen["the rule changed no array"] = before == _contents(upstream, node, *tensors.values())
    return seen


def show_rule(formula, upstream, frozen="", **operands):
    lines = [
        "import numpy as np",
        *_making(operands, upstream, frozen),
        f"node = {formula}",
        "print(RULES[node.history[0]](node, upstream))",
        'print("upstream is now", upstream)',
    ]
    shapes = " and ".join(
        f"{'frozen ' * (name in frozen)}{name} of shape {arr.shape}"
        for name, arr in operands.items()
    )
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


def growth(student, short, long, limit, value):
    """Compare the work of backward on two chains. Unlike time, a count is the same at every run."""
    counts = run(student, _measuring(short, long, value), ["short", "long"])
    claim = f"the long chain takes at most {limit} times the work of the short one"
    return {claim: counts["long"] <= limit * counts["short"]}


def show_growth(short, long, limit, value):
    lines = _measuring(short, long, value)
    script = ["import numpy as np", *_definitions("\n".join(lines)), *lines]
    script.append(f'print("work:", short, "and", long, "in proportion:", long <= {limit} * short)')
    return {
        "title": f"the work of backward on chains of {short} and {long} operations",
        "script": "\n".join(script),
    }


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
    """Those that `text` uses, and those that they use in turn."""
    text += "".join(source for name, source in DEFINITIONS.items() if name + "(" in text)
    return [source for name, source in DEFINITIONS.items() if name + "(" in text]


def _measuring(short, long, value):
    return [f"short, long = work_of_backward({short}, {value}), work_of_backward({long}, {value})"]


def _contents(upstream, *tensors):
    arrays = [upstream] + [arr for tensor in tensors for arr in (tensor.arr, tensor.grad)]
    return [(arr.shape, arr.tobytes()) for arr in map(np.asarray, arrays)]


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
