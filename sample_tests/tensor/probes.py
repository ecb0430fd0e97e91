"""Probes of the `tensor` lab. Each drives a student's Tensor and returns what it saw."""

import numpy as np


def graph(student, leaves, steps, frozen="", flipped="", again=False, watch=None):
    """Build a graph, call backward on its last step and look at the gradients.

    `flipped` leaves have their flag reversed once the graph is built. With `again`, a first
    backward and a zero_grad on the leaves come before that.
    """
    tensors = {name: student.Tensor(arr, name not in frozen) for name, arr in leaves.items()}
    for name, left, op, right in steps:
        left, right = tensors[left], tensors[right]
        out = tensors[name] = left + right if op == "+" else left @ right
    if again:
        out.backward()
        for name in leaves:
            tensors[name].zero_grad()
    for name in flipped:
        tensors[name].requires_grad = name in frozen
    out.backward()
    return {name + ".grad": tensors[name].grad for name in watch or leaves}


def show_graph(leaves, steps, frozen="", flipped="", again=False, watch=None):
    lines, nodes, formulas = ["import numpy as np"], [], {name: name for name in leaves}
    for name, arr in leaves.items():
        flag = ", requires_grad=False" if name in frozen else ""
        lines.append(f"{name} = Tensor(np.array({arr.tolist()}){flag})")
        state = ", frozen" if (name in frozen) != (name in flipped) else ""
        nodes.append((name, "", (), "x".join(map(str, arr.shape)) + state))
    for name, left, op, right in steps:
        lines.append(f"{name} = {left} {op} {right}")
        nodes.append((name, op, (left, right)))
        formulas[name] = f"({formulas[left]} {op} {formulas[right]})"
    title = formulas[name][1:-1] + (f", with {' and '.join(frozen)} frozen" if frozen else "")
    if again:
        lines += [f"{name}.backward()", "; ".join(f"{leaf}.zero_grad()" for leaf in leaves)]
        title += ", after backward and zero_grad"
    for leaf in flipped:
        lines.append(f"{leaf}.requires_grad = {leaf in frozen}")
        title += f", then {'unfreezing' if leaf in frozen else 'freezing'} {leaf}"
    lines.append(f"{name}.backward()")
    lines += [f'print("{seen}.grad", {seen}.grad, sep="\\n")' for seen in watch or leaves]
    return {"title": title, "script": "\n".join(lines), "graph": nodes}


def rule(student, op, left, right, upstream=None, start=0):
    """Call one rule directly, on operands whose gradients hold `start`."""
    a, b = student.Tensor(left), student.Tensor(right)
    a.grad += start
    b.grad += start
    pair = (a + b).grad_add(upstream) if op == "+" else (a @ b).grad_matmul(upstream)
    return {"pair": pair, "stored": [a.grad, b.grad]}


def traced(student, op, left, right, upstream):
    """Which rules backward calls, and what it hands to them and to the operands' backward."""
    a, b = student.Tensor(left), student.Tensor(right)
    out, handed = a + b if op == "+" else a @ b, {}

    def watch(tensor, method, name):
        inner = getattr(tensor, method)

        def watched(*arguments, **options):
            handed.setdefault(name, np.copy([*arguments, *options.values(), None][0]))
            return inner(*arguments, **options)

        setattr(tensor, method, watched)

    watch(out, "grad_add", "+")
    watch(out, "grad_matmul", "@")
    watch(a, "backward", "a")
    watch(b, "backward", "b")
    try:
        out.backward(upstream)
    except Exception:  # what was handed over until then still tells
        return handed
    return {**handed, "a.grad": a.grad, "b.grad": b.grad}


def twice(student, left, right):
    """Call backward on a + b twice, with no zero_grad between."""
    a = student.Tensor(left)
    out = a + student.Tensor(right)
    out.backward()
    first = np.copy(a.grad)
    out.backward()
    return {"first": first, "second": a.grad}


def sharing(student, left, right):
    """Whether the leaves of a + b end up with one array between them."""
    a, b = student.Tensor(left), student.Tensor(right)
    (a + b).backward()
    return np.may_share_memory(a.grad, b.grad)


def lone_leaf(student, arr, upstream=None, start=0):
    """Call backward on a leaf whose gradient holds `start`."""
    a = student.Tensor(arr)
    a.grad += start
    a.backward(upstream)
    return a.grad


def seeded(student, left, right, upstream):
    """Hand backward a gradient of its own."""
    a = student.Tensor(left)
    (a + student.Tensor(right)).backward(upstream)
    return a.grad


def given_code(student, left, right):
    """The given code: the constructor, zero_grad, set_history, + and @."""
    a, b = student.Tensor(left), student.Tensor(right, requires_grad=False)
    total, product = a + b, b @ a
    a.grad = left
    a.zero_grad()
    refusals = []
    row = student.Tensor(left[:1])
    for attempt in (lambda: a + row, lambda: a @ row, lambda: a + 1, lambda: a @ 1):
        try:
            attempt()
        except (ArithmeticError, TypeError) as error:
            refusals.append(type(error).__name__)
    return {
        "(a + b).arr": total.arr,
        "(b @ a).arr": product.arr,
        "history[0] of a, a + b and b @ a": [t.history[0] for t in (a, total, product)],
        "history holds the operands": product.history[1] is b and product.history[2] is a,
        "requires_grad of a, b @ a and b + b": [t.requires_grad for t in (a, product, b + b)],
        "a.grad after zero_grad": a.grad,
        "errors for bad operands": refusals,
    }
