"""What the edits use to read and rewrite a syntax tree."""

import ast
import re
from collections.abc import Callable, Iterator

PURE_CALLS = {
    "ones",
    "ones_like",
    "zeros",
    "zeros_like",
    "full",
    "matmul",
    "dot",
    "transpose",
    "multiply",
    "add",
    "array",
    "asarray",
    "copy",
    "astype",
    "ndim",
    "isinstance",
    "type",
    "len",
    "tuple",
    "range",
    "zip",
    "id",
    "swapaxes",
    "round",
    "sum",
}


JUMPS = (ast.Return, ast.Raise, ast.Continue, ast.Break)


def text(node: ast.AST) -> str:
    return ast.unparse(ast.fix_missing_locations(node))


def expression(source: str) -> ast.expr:
    return ast.parse(source, mode="eval").body


def statements(source: str) -> list[ast.stmt]:
    return ast.parse(source).body


def blocks(node: ast.AST) -> Iterator[list[ast.stmt]]:
    """Every list of statements, inner ones first."""
    for field in ("body", "orelse"):
        block = getattr(node, field, None)
        if isinstance(block, list) and block:
            for statement in list(block):
                yield from blocks(statement)
            yield block


def rewrite_statements(function: ast.FunctionDef, change: Callable) -> None:
    """Replace each statement by the list that `change` gives, if it gives one."""
    for block in blocks(function):
        block[:] = [new for old in block for new in change(old) or [old]]
    ast.fix_missing_locations(function)


def rewrite_expressions(root: ast.AST, change: Callable) -> None:
    """Replace each expression, inner ones first, by what `change` gives, if anything."""

    class Rewriter(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            self.generic_visit(node)
            return (change(node) or node) if isinstance(node, ast.expr) else node

    Rewriter().generic_visit(root)
    ast.fix_missing_locations(root)


def names(node: ast.AST, context: type = ast.expr_context) -> list[str]:
    return [n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context)]


def fresh_names(function: ast.FunctionDef) -> Callable[[str], str]:
    """A source of names that the function does not use yet."""
    taken = set(re.findall(r"\w+", text(function)))

    def fresh(stem: str) -> str:
        name, number = stem, 1
        while name in taken:
            number += 1
            name = f"{stem}{number}"
        taken.add(name)
        return name

    return fresh


def start(function: ast.FunctionDef) -> int:
    """The position of the first statement after the docstring."""
    return int(ast.get_docstring(function) is not None)


def called(node: ast.AST) -> str:
    """The last word of what a call calls, or nothing for any other node."""
    return text(node.func).rsplit(".", 1)[-1] if isinstance(node, ast.Call) else ""


def pure(node: ast.AST) -> bool:
    return all(called(n) in PURE_CALLS for n in ast.walk(node) if isinstance(n, ast.Call))


def assigned(node: ast.AST) -> str:
    """The name set by a plain `name = value`, or nothing."""
    if isinstance(node, ast.Assign) and len(node.targets) == 1:
        return getattr(node.targets[0], "id", "")
    return ""


def negated(test: ast.expr) -> ast.expr:
    opposite = {ast.Eq: ast.NotEq, ast.NotEq: ast.Eq, ast.Is: ast.IsNot, ast.IsNot: ast.Is}
    opposite |= {ast.In: ast.NotIn, ast.NotIn: ast.In}
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        return test.operand
    if isinstance(test, ast.Compare) and len(test.ops) == 1 and type(test.ops[0]) in opposite:
        return ast.Compare(test.left, [opposite[type(test.ops[0])]()], test.comparators)
    return ast.UnaryOp(ast.Not(), test)


def factors(node: ast.AST) -> list[ast.expr]:
    """The two sides of a matrix product, however it is spelled."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.MatMult):
        return [node.left, node.right]
    if called(node) in ("matmul", "dot") and not node.keywords:
        return node.args if len(node.args) == 2 else [node.func.value, *node.args]
    return []
