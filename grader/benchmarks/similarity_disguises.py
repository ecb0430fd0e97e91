"""Ways to hide a copy. Each keeps what the code does and leaves the given methods alone."""

import ast
import importlib
import random

GIVEN = {"__init__", "zero_grad", "set_history", "check_operand", "__add__", "__matmul__"}
NAMES = ["tmp", "val", "first", "node", "result", "partial", "mat", "item", "delta", "acc"]
PADDING = ["unused = 0", "print('here')", "count = len(self.history)", "assert self is not None"]


def rename(function: ast.FunctionDef, rng: random.Random) -> None:
    names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
    parameters = {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
    local = sorted({name.id for name in names if isinstance(name.ctx, ast.Store)} - parameters)
    renamed = {name: f"{rng.choice(NAMES)}_{n}" for n, name in enumerate(local)}
    for name in names:
        name.id = renamed.get(name.id, name.id)


def pad(function: ast.FunctionDef, rng: random.Random) -> None:
    """Two statements that do nothing."""
    if function.args.args and function.args.args[0].arg == "self":
        for line in rng.sample(PADDING, 2):
            function.body.insert(rng.randrange(len(function.body)), ast.parse(line).body[0])


def flip_branches(function: ast.FunctionDef, rng: random.Random) -> None:
    for node in ast.walk(function):
        if isinstance(node, ast.If) and node.orelse:
            node.test = ast.UnaryOp(ast.Not(), node.test)
            node.body, node.orelse = node.orelse, node.body


def respell(function: ast.FunctionDef, rng: random.Random) -> None:
    """Other words for the matrix product and the transpose."""

    class Respell(ast.NodeTransformer):
        def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
            self.generic_visit(node)
            if isinstance(node.op, ast.MatMult):
                return ast.Call(ast.Name("np.matmul"), [node.left, node.right], [])
            return node

        def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
            self.generic_visit(node)
            node.attr = {"T": "transpose()", "matmul": "dot"}.get(node.attr, node.attr)
            return node

    Respell().visit(function)


def name_results(function: ast.FunctionDef, rng: random.Random) -> None:
    """What the function returns at its end goes through a new variable."""
    last = function.body[-1]
    if isinstance(last, ast.Return) and last.value:
        function.body[-1:] = ast.parse(f"answer = {ast.unparse(last.value)}\nreturn answer").body


def mirror(function: ast.FunctionDef, rng: random.Random) -> None:
    """The sides of each `==` and `!=` change places."""
    for node in ast.walk(function):
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq | ast.NotEq):
            node.left, node.comparators[0] = node.comparators[0], node.left


def swap_statements(function: ast.FunctionDef, rng: random.Random) -> None:
    """Neighbouring assignments change places where neither needs the other."""

    def needs(one: ast.Assign, other: ast.Assign) -> bool:
        return any(
            isinstance(name, ast.Name) and name.id in ast.unparse(one)
            for name in ast.walk(other.targets[0])
        )

    body = function.body
    for n in range(len(body) - 1):
        one, other = body[n : n + 2]
        assignments = isinstance(one, ast.Assign) and isinstance(other, ast.Assign)
        if assignments and not needs(one, other) and not needs(other, one):
            body[n : n + 2] = other, one


DISGUISES = {
    "layout": [],
    "renamed": [rename],
    "padded": [rename, pad],
    "flipped": [rename, flip_branches],
    "respelled": [rename, respell],
    "everything": [rename, pad, flip_branches, respell],
}
EDITS = {
    "results named": [rename, name_results],
    "mirrored": [rename, mirror],
    "swapped": [rename, swap_statements],
    "every edit": [rename, name_results, mirror, swap_statements],
}


def kinds_of(name: str) -> dict[str, list]:
    """The changes that make each kind of copy in a set."""
    if name in ("disguised", "edited"):
        return DISGUISES if name == "disguised" else EDITS
    edits = importlib.import_module(f"similarity_edits.{name}").EDITS
    return {kind: [rename, *changes] for kind, changes in edits.items()}


def disguised(source: str, changes: list, rng: random.Random) -> str:
    """Every kind also reorders the methods, lays the code out afresh and adds comments."""
    module = ast.parse(source)
    tensor = next(node for node in module.body if getattr(node, "name", "") == "Tensor")
    written = [n for n in tensor.body if isinstance(n, ast.FunctionDef) and n.name not in GIVEN]
    for function in written:
        tensor.body.remove(function)
        for disguise in changes:
            disguise(function, rng)
    tensor.body += rng.sample(written, len(written))
    lines = ast.unparse(module).splitlines()
    commented = (line + f"  # {rng.choice(NAMES)}" * (rng.random() < 0.2) for line in lines)
    return "\n".join(commented) + "\n"
