"""Errors of any part, and mistakes in `Module`."""

from leafgrade.authoring import raises, runs_out_of_time

from ..lab import lab
from . import signs

# The pieces of the reference that the wrong solutions replace.
REGISTRY = "self._members: Dict[str, Parameter | Module] = {}"
STORE = "super().__setattr__(name, value)"
FORGET = "self._members.pop(name, None)  # It may"
GATHER = "member.parameters() if isinstance(member, Module) else [member]"
ONCE = "return list(dict.fromkeys(found))"
COUNT = "parameter.arr.size for"
COPY = "member.arr.copy()"
PASS_MODE = "child.train(mode)"

# Errors

lab.mistake(
    "placeholder-left",
    "The code runs into the skeleton's placeholder",
    "A function has some code of yours, but still reaches its `raise NotImplementedError`.",
    edits={"x = layer(x)\n        return x": "x = layer(x)\n        raise NotImplementedError"},
    sign=raises("^NotImplementedError"),
    also_in="*",
)
lab.mistake(
    "endless-loop",
    "A loop never ends",
    "The code ran out of time on a tiny example. Look for a loop whose condition never changes.",
    edits={"self.steps += 1": "while self.steps == 0: pass"},
    sign=runs_out_of_time,
    also_in="*",
)
lab.mistake(
    "attribute-hook-calls-itself",
    "An attribute method calls itself without end",
    """Inside __setattr__, every assignment to an attribute of self calls __setattr__ again, and
    so does setattr. The same goes for __delattr__ and __getattr__. The version in the base class,
    `object`, does not.""",
    edits={STORE: "setattr(self, name, value)"},
    sign=signs.hook_calls_itself,
    also_in="Module.__delattr__",
)
lab.mistake(
    "array-for-tensor",
    "A Tensor and a numpy array are mixed up",
    """Layers and losses return tensors, and a tensor combines only with a tensor or a single
    number. An array of constants, such as a mask, must be wrapped in a frozen Tensor first. An
    optimiser works on arrays alone: a parameter's `.arr` and `.grad`.""",
    edits={"Tensor(kept / (1 - self.p), requires_grad=False)": "(kept / (1 - self.p))"},
    sign=raises(
        r"expected a number, not a ndarray|Tensor by a ndarray"
        r"|'(numpy\.\w+|float)' object has no attribute '(arr|backward|relu|exp|log)'"
    ),
    also_in="*",
)
lab.mistake(
    "unknown-name",
    "A name is misspelt or not defined",
    """Python does not know a name on this line. Check its spelling, and look in engine.py for what
    a Tensor can do: anything else must be done to its `.arr`.""",
    edits={"return x.relu()": "return x.maximum(0)"},
    sign=raises(
        r"^NameError|^UnboundLocalError|^AttributeError: (module '|'Tensor' |'Parameter' )"
    ),
    also_in="*",
)

# Registration

lab.mistake(
    "registry-not-ready",
    "__setattr__ uses an attribute that does not exist",
    """Every assignment passes through __setattr__, even the very first in __init__. At that moment
    the module has no attributes yet.""",
    edits={REGISTRY: f"self.training = True\n        {REGISTRY}"},
    sign=raises("^AttributeError: 'Module' object has no attribute", "__setattr__"),
    also_in="Module.__setattr__",
)
lab.mistake(
    "attribute-not-stored",
    "A registered member cannot be read back",
    """Your __setattr__ takes the place of Python's own. Besides keeping track of the value, it must
    still make it an attribute.""",
    edits={STORE: f"isinstance(value, (Parameter, Module)) or {STORE}"},
    sign=signs.attribute_not_stored,
)
lab.mistake(
    "registry-shared",
    "All modules share one registry",
    """A parameter given to one module turns up in another. A list or dict that is made in the
    class's body, or as a default argument, is made only once, for all instances.""",
    edits={REGISTRY: "pass", "    training = True": "    training = True\n    _members = {}"},
    sign=signs.shows("two modules", lambda got: [7] in got["parameters of the second"]),
)
lab.mistake(
    "tensor-registered",
    "Any Tensor counts as a parameter",
    """A module may hold tensors that it does not learn, such as a mask. Only those of the class
    Parameter are members.""",
    edits={"isinstance(value, (Parameter, Module))": "isinstance(value, (Tensor, Module))"},
    examples=["plain tensor"],
)
lab.mistake(
    "stale-after-assignment",
    "An overwritten member stays registered",
    """After an assignment such as `layer.bias = None`, the old member is still listed, so it
    would be counted, saved and trained. Assigning anything else must end the membership.""",
    edits={FORGET: "pass  # It may"},
    examples=["set to None", "child to None"],
)
lab.mistake(
    "stale-after-del",
    "A deleted member stays registered",
    "`del layer.bias` does not pass through __setattr__. It has a method of its own.",
    edits={"(name)\n        self._members.pop(name, None)": "(name)"},
    examples=["deleted"],
)

# Walking the tree

lab.mistake(
    "parameters-not-recursive",
    "parameters() leaves out the children's parameters",
    """Most of a network's parameters belong to its layers, not to the network itself. An optimiser
    never trains what parameters() does not list.""",
    edits={GATHER: "[] if isinstance(member, Module) else [member]"},
    sign=signs.parameters_not_recursive,
)
lab.mistake(
    "parameters-one-level",
    "parameters() stops at the children",
    "A child can have children too, to any depth. Each of them can answer for its own subtree.",
    edits={
        "member.parameters() if": (
            "[p for p in member._members.values() if isinstance(p, Parameter)] if"
        )
    },
    examples=["grandchild"],
)
lab.mistake(
    "shared-counted-twice",
    "A shared parameter is listed twice",
    """One parameter can be reached along several paths, as when a layer is used twice. If it is
    listed twice, it is counted twice, and an optimiser moves it twice in each step.""",
    edits={ONCE: "return found"},
    examples=["shared parameter", "shared child"],
)
lab.mistake(
    "equal-parameters-merged",
    "Parameters with equal values are taken for one",
    "Two biases both start as zeros, yet are two parameters. Compare objects, not values.",
    edits={ONCE: "return list({p.arr.tobytes(): p for p in found}.values())"},
    examples=["equal values"],
)
lab.mistake(
    "counts-tensors",
    "num_parameters() counts tensors, not numbers",
    "The size of a model is how many numbers it learns: every element of every parameter.",
    edits={COUNT: "1 for"},
    examples=["count"],
)
lab.mistake(
    "counts-rows",
    "num_parameters() counts only rows",
    "The length of an array is that of its first axis. Every element counts.",
    edits={COUNT: "len(np.atleast_1d(parameter.arr)) for"},
    examples=["count"],
)
lab.mistake(
    "to-dict-no-path",
    "to_dict() drops the path from its keys",
    "Many layers have a `weight`. Without the children's names in front, one overwrites another.",
    edits={'arrays[f"{name}.{path}"]': "arrays[path]"},
    examples=["paths"],
)
lab.mistake(
    "to-dict-not-copied",
    "to_dict() hands out the live arrays",
    "What was saved changes when the model does, so it is no record of an earlier state.",
    edits={COPY: "member.arr"},
    examples=["saved"],
)
lab.mistake(
    "to-dict-holds-tensors",
    "to_dict() holds parameters, not arrays",
    "Its values are plain numpy arrays, with no gradient and no history.",
    edits={COPY: "member"},
    examples=["saved"],
)
lab.mistake(
    "mode-skips-children",
    "eval() or train() does not reach the children",
    """Each layer looks at its own `training` flag. If only the top module's flag changes, a Dropout
    inside it carries on as before.""",
    edits={PASS_MODE: "pass"},
    sign=signs.mode_skips_children,
    also_in="Module.eval",
)
lab.mistake(
    "mode-one-level",
    "eval() or train() stops at the children",
    "The children's flags change, but those of their own children do not.",
    edits={PASS_MODE: "child.training = mode"},
    examples=["eval", "train"],
    also_in="Module.eval",
)
lab.mistake(
    "mode-returns-nothing",
    "train() returns nothing",
    "train() and eval() return the module, so that `net.eval()(x)` works.",
    edits={f"{PASS_MODE}\n        return self": PASS_MODE},
    examples=["returned"],
)
lab.mistake(
    "repr-not-indented",
    "repr indents only the first line of a child",
    "A child's text can have many lines, and all of them move in by two spaces.",
    edits={r'f"\n({name}): {child!r}".replace("\n", "\n  ")': r'f"\n  ({name}): {child!r}"'},
    examples=["deep repr"],
)
