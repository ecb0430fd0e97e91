"""The scripts that topics fill with drawn numbers, and examples with small ones.

A capital letter is a numpy array: X an input, W and B a weight and a bias, G an upstream gradient.
"""

from leafgrade.authoring import Case

from .probes import layer, script

LISTED = "sorted(p.arr.item() for p in net.parameters())"
BACKWARD = ["x = Tensor(X)", "out = layer(x)", "out.backward(G)"]
SET_WEIGHT, SET_BIAS = "layer.weight = Parameter(W)", "layer.bias = Parameter(B)"
LAYER_GRADIENTS = ["x.grad", "layer.weight.grad", "layer.bias.grad"]


def sides(draw, count, smallest=2):
    """All different, so that no two axes can be confused."""
    return tuple(draw.shuffled(range(smallest, smallest + max(count, 3)))[:count])


def network(title, lines, *watch, **values):
    """Lines that build on a bare module `net`. Unless told otherwise, look at its parameters."""
    lines = ["net = Module()", *lines]
    return Case(script, title=title, lines=lines, watch=list(watch or [LISTED]), **values)


def new_linear(fan_in, fan_out, bias=True):
    call = f"Linear({fan_in}, {fan_out}{'' if bias else ', bias=False'})"
    watch = ["layer.weight.shape", "isinstance(layer.weight, Parameter)"]
    watch += ["layer.bias.arr", "isinstance(layer.bias, Parameter)"] if bias else []
    watch += ["layer.weight.requires_grad", "layer.bias is None"]
    watch += ["layer.bias.requires_grad"] if bias else []
    return Case(layer, title=f"a new {call}", lines=[f"layer = {call}"], watch=watch)


def linear(**values):
    bias = "B" in values
    lines = [f"layer = Linear(*W.shape, bias={bias})", SET_WEIGHT]
    lines += [SET_BIAS if bias else "layer.bias = None", *BACKWARD]
    watch = ["out.arr", *LAYER_GRADIENTS[: 2 + bias]]
    title = "Linear" if bias else "Linear with no bias"
    return Case(layer, title=title, lines=lines, watch=watch, **values)


def layer_norm(eps=None, **values):
    """With G, the gradients; without it, the result."""
    call = f"LayerNorm({values['X'].shape[-1]}{f', eps={eps}' if eps else ''})"
    lines = [f"layer = {call}", *([SET_WEIGHT, SET_BIAS] if "W" in values else [])]
    if "G" in values:
        title = f"the gradients of {call}"
        return Case(layer, title=title, lines=lines + BACKWARD, watch=LAYER_GRADIENTS, **values)
    return Case(layer, title=call, lines=lines, watch=["layer(Tensor(X)).arr"], **values)


def resting_dropout(p, lines, watch, **values):
    lines = [f"layer = Dropout({p})", "layer.training = False", *lines]
    return Case(layer, title=f"Dropout({p}) in eval mode", lines=lines, watch=watch, **values)


def relu(**values):
    lines = ["layer = ReLU()", *BACKWARD]
    return Case(layer, title="ReLU", lines=lines, watch=["out.arr", "x.grad"], **values)


def sequential(layers, **values):
    """`layers` is made of `double`, `add_one` and `square`."""
    formulas = {"double": "x * 2", "add_one": "x + 1", "square": "x * x"}
    lines = []
    for name in filter(layers.__contains__, formulas):
        kind = name.title().replace("_", "")
        lines += [f"class {kind}(Module):", f"    def forward(self, x): return {formulas[name]}"]
        lines += [f"{name} = {kind}()"]
    lines += [f"layer = Sequential({layers})", *BACKWARD]
    title = f"Sequential({layers})"
    return Case(layer, title=title, lines=lines, watch=["out.arr", "x.grad"], **values)


def mse(times, **values):
    lines = ["x, target = Tensor(X), Tensor(T)", "loss = mse_loss(x, target)"]
    lines += [f"(loss * {times}).backward()"]
    watch = ["loss.arr", "x.grad", "target.grad"]
    return Case(script, title="mse_loss", lines=lines, watch=watch, **values)


def cross_entropy(times, **values):
    lines = ["x = Tensor(X)", "loss = cross_entropy(x, labels)", f"(loss * {times}).backward()"]
    return Case(script, title="cross_entropy", lines=lines, watch=["loss.arr", "x.grad"], **values)


def steps(kind, settings, magnified=False, **values):
    """Train a parameter `a` from A, where GA holds its gradient for each step; and so on."""
    names = [name.lower() for name in values if len(name) == 1]
    count = len(values["GA"])
    lines = [f"{name} = Parameter({name.upper()})" for name in names]
    lines += [f"optimiser = {kind}([{', '.join(names)}]{settings and ', '}{settings})"]
    lines += [f"for t in range({count}):"]
    lines += [f"    {name}.grad = G{name.upper()}[t]" for name in names]
    lines += ["    optimiser.step()"]
    watch = [f"{'1000 * ' * magnified}{name}.arr" for name in names]
    title = f"{count} step{'s' * (count > 1)} of {kind}"
    return Case(script, title=title, lines=lines, watch=watch, **values)


def cleared(**values):
    lines = ["a, b = Parameter(A), Parameter(B)", "optimiser = SGD([a, b], lr=1)"]
    lines += ["a.grad, b.grad = A + 5, B + 5", "optimiser.zero_grad()"]
    watch = ["a.grad", "b.grad", "a.arr", "b.arr"]
    return Case(script, title="zero_grad", lines=lines, watch=watch, **values)
