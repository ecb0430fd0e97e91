"""The size of a mend as Refactory's paper has it: tree edits, over the wrong program's nodes."""

import ast

from apted import APTED
from apted.helpers import Tree


def relative_size(wrong: bytes, mended: bytes) -> float:
    """Over the functions alone. Docstrings are left out of both."""
    before, after = _functions(wrong), _functions(mended)
    blank = Tree("def")
    edits = sum(
        APTED(before.get(name, blank), tree).compute_edit_distance() for name, tree in after.items()
    )
    return edits / max(1, sum(map(_count, before.values())))


def _functions(source):
    body = ast.parse(source).body
    return {node.name: _tree(node) for node in body if isinstance(node, ast.FunctionDef)}


def _tree(node):
    names = [
        getattr(node, field) for field in ("id", "name", "arg", "attr") if hasattr(node, field)
    ]
    label = repr(node.value) if isinstance(node, ast.Constant) else type(node).__name__
    children = [child for child in ast.iter_child_nodes(node) if _counts(child)]
    return Tree(str(next(iter(names), label)), *map(_tree, children))


def _counts(node):
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return not (is_docstring or isinstance(node, ast.expr_context))


def _count(tree):
    return 1 + sum(map(_count, tree.children))
