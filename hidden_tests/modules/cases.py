"""The scripts that topics fill with drawn numbers, and examples with small ones.

A capital letter is a numpy array: X an input, W and B a weight and a bias, G an upstream gradient.
"""

from leafgrade.authoring import Case

from .probes import layer, script

LISTED = "sorted(p.arr.item() for p in net.parameters())"
PRINTED = r"repr(net).split('\n')"
BACKWARD = ["x = Tensor(X)", "out = layer(x)", "out.backward(G)"]
EARLIER_CALL = ["layer(Tensor(1 - 2 * X))"]  # it must leave no trace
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


def linear(made_with_bias=None, before=(), **values):
    """The bias is B, or None, whatever the layer was made with."""
    bias = "B" in values
    made = bias if made_with_bias is None else made_with_bias
    lines = [f"layer = Linear(*W.shape, bias={made})", *before, SET_WEIGHT]
    lines += [SET_BIAS if bias else "layer.bias = None", *BACKWARD]
    watch = ["out.arr", *LAYER_GRADIENTS[: 2 + bias]]
    title = "Linear" if bias else "Linear with no bias"
    return Case(layer, title=title, lines=lines, watch=watch, **values)


def layer_norm(eps=None, before=(), **values):
    """With G, the gradients; without it, the result. With no W, the layer's own parameters."""
    call = f"LayerNorm({values['X'].shape[-1]}{f', eps={eps}' if eps else ''})"
    lines = [f"layer = {call}", *before, *([SET_WEIGHT, SET_BIAS] if "W" in values else [])]
    if "G" in values:
        title = f"the gradients of {call}"
        return Case(layer, title=title, lines=lines + BACKWARD, watch=LAYER_GRADIENTS, **values)
    return Case(layer, title=call, lines=lines, watch=["layer(Tensor(X)).arr"], **values)


def resting_dropout(p, lines, watch, before=(), **values):
    lines = [f"layer = Dropout({p})", *before, "layer.training = False", *lines]
    return Case(layer, title=f"Dropout({p}) in eval mode", lines=lines, watch=watch, **values)


def lone_dropout(number):
    """A layer that drops a fixed share of its input treats a lone element the same every time."""
    lines = ["layer = Dropout(0.5)", "layer.training = True"]
    lines += [f"outs = [layer(Tensor([{number}])).arr for _ in range(36)]"]
    title = "Dropout(0.5) on one element, again and again"
    return Case(layer, title=title, lines=lines, watch=["np.any(outs)", "np.all(outs)"])


def relu(**values):
    lines = ["layer = ReLU()", *BACKWARD]
    return Case(layer, title="ReLU", lines=lines, watch=["out.arr", "x.grad"], **values)


def sequential(layers, before=(), **values):
    """`layers` is made of `double`, `add_one` and `square`."""
    formulas = {"double": "x * 2", "add_one": "x + 1", "square": "x * x"}
    lines = []
    for name in filter(layers.__contains__, formulas):
        kind = name.title().replace("_", "")
        lines += [f"class {kind}(Module):", f"    def forward(self, x): return {formulas[name]}"]
        lines += [f"{name} = {kind}()"]
    lines += [f"layer = Sequential({layers})", *before, *BACKWARD]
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


def steps(kind, settings, magnified=False, frozen=False, rival=False, **values):
    """Train a parameter `a` from A, where GA holds its gradient for each step; and so on.

    `frozen` lists a frozen parameter first. `rival` has a second optimiser move `a` too.
    """
    names = [name.lower() for name in values if len(name) == 1]
    count = len(values["GA"])
    lines = [f"{name} = Parameter({name.upper()})" for name in names]
    lines += ["frozen = Parameter([7, 8], requires_grad=False)"] * frozen
    held = ["frozen"] * frozen + names
    lines += [f"optimiser = {kind}([{', '.join(held)}]{settings and ', '}{settings})"]
    lines += [f"other = {kind}([a], lr=1)"] * rival
    lines += [f"for t in range({count}):"]
    lines += ["    a.grad = np.array(2 * GA[t] + 9)", "    other.step()"] * rival
    lines += [f"    {name}.grad = np.array(G{name.upper()}[t])" for name in names]
    lines += ["    optimiser.step()"]
    watch = [f"{'1000 * ' * magnified}{name}.arr" for name in held]
    title = f"{count} step{'s' * (count > 1)} of {kind}"
    return Case(script, title=title, lines=lines, watch=watch, **values)


def cleared(frozen=False, **values):
    lines = ["a, b = Parameter(A), Parameter(B)", "optimiser = SGD([a, b], lr=1)"]
    lines += ["a.grad, b.grad = A + 5, B + 5", *["a.requires_grad = False"] * frozen]
    lines += ["optimiser.zero_grad()"]
    watch = ["a.grad", "b.grad", "a.arr", "b.arr"]
    return Case(script, title="zero_grad", lines=lines, watch=watch, **values)
