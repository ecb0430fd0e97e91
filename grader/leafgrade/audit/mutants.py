"""Small automatic changes to the student's parts of a reference."""

import ast
import copy
from collections.abc import Iterator
from typing import NamedTuple

from leafgrade.course.skeleton import marked_lines

SWAPS: dict[type, type] = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
    ast.FloorDiv: ast.Mult,
    ast.Pow: ast.Mult,
    ast.MatMult: ast.Mult,
    ast.And: ast.Or,
    ast.Or: ast.And,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Is: ast.IsNot,
    ast.IsNot: ast.Is,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
}
RENAMES = {
    "ones": "zeros",
    "zeros": "ones",
    "sum": "mean",
    "mean": "sum",
    "max": "min",
    "min": "max",
}


class Mutant(NamedTuple):
    change: str
    source: str
    line: int


def mutants_of(reference: str) -> list[Mutant]:
    marked = marked_lines(reference)
    tree = ast.parse(reference)
    conditions = {node.test for node in ast.walk(tree) if isinstance(node, ast.If)}
    untouched = {
        part for node in ast.walk(tree) for root in _inert(node) for part in ast.walk(root)
    }
    mutants = {}
    for node in ast.walk(tree):
        if (
            isinstance(node, ast.expr | ast.stmt)
            and node.lineno in marked
            and node not in untouched
        ):
            for variant in [
                *map(ast.unparse, _variants(node)),
                *["True", "False"] * (node in conditions),
            ]:
                if variant == ast.unparse(node):
                    continue
                text = f"({variant})" if isinstance(node, ast.expr) else variant
                place = f"line {node.lineno}, column {node.col_offset + 1}"
                change = f"{place}: {ast.unparse(node)} -> {variant}"
                mutants[spliced(reference, node, text)] = change, node.lineno
    return [Mutant(change, source, line) for source, (change, line) in mutants.items()]


def spliced(source: str, node: ast.expr | ast.stmt, text: str) -> str:
    """The source with `text` in place of the node."""
    lines = source.encode().splitlines(keepends=True)  # columns count bytes
    before = b"".join(lines[: node.lineno - 1]) + lines[node.lineno - 1][: node.col_offset]
    last = (node.end_lineno or 0) - 1
    after = lines[last][node.end_col_offset :] + b"".join(lines[last + 1 :])
    return before.decode() + text + after.decode()


def _inert(node: ast.AST) -> list[ast.AST]:
    """Annotations, docstrings and the insides of f-strings."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return [node]
    if isinstance(node, ast.JoinedStr):
        return list(node.values)
    return [part for name in ("annotation", "returns") if (part := getattr(node, name, None))]


def _variants(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.BinOp | ast.BoolOp | ast.AugAssign) and type(node.op) in SWAPS:
        yield _with(node, op=SWAPS[type(node.op)]())
    match node:
        case ast.BinOp(left=left, op=op, right=right):
            yield from (left, right)
            if not isinstance(op, ast.Add | ast.Mult):
                yield ast.BinOp(right, op, left)
        case ast.Compare(ops=[op]) if type(op) in SWAPS:
            yield _with(node, ops=[SWAPS[type(op)]()])
        case ast.UnaryOp(operand=inner) | ast.Attribute(attr="T", value=inner):
            yield inner
        case ast.Attribute(attr=name) if name in RENAMES:
            yield _with(node, attr=RENAMES[name])
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield ast.Constant(value + 1)
        case ast.IfExp(body=body, orelse=orelse):
            yield from (body, orelse)
        case ast.Tuple(elts=[_, _, *_] as items):
            yield _with(node, elts=[*items[:-2], items[-1], items[-2]])
        case ast.AugAssign(target=target, value=value):
            yield ast.Assign([target], value, lineno=node.lineno)
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.Return):
        yield ast.Pass()


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed
