"""Ways to hide a copy. Each keeps what the code does and leaves the given methods alone."""

import ast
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


DISGUISES = {
    "layout": [],
    "renamed": [rename],
    "padded": [rename, pad],
    "flipped": [rename, flip_branches],
    "respelled": [rename, respell],
    "everything": [rename, pad, flip_branches, respell],
}


def disguised(source: str, kind: str, rng: random.Random) -> str:
    """Every kind also reorders the methods, lays the code out afresh and adds comments."""
    module = ast.parse(source)
    tensor = next(node for node in module.body if getattr(node, "name", "") == "Tensor")
    written = [n for n in tensor.body if isinstance(n, ast.FunctionDef) and n.name not in GIVEN]
    for function in written:
        tensor.body.remove(function)
        for disguise in DISGUISES[kind]:
            disguise(function, rng)
    tensor.body += rng.sample(written, len(written))
    lines = ast.unparse(module).splitlines()
    commented = (line + f"  # {rng.choice(NAMES)}" * (rng.random() < 0.2) for line in lines)
    return "\n".join(commented) + "\n"
