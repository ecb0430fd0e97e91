"""Edits that a copier makes to the statements of a method, keeping what it does."""

import ast
import copy
import random
import re

from similarity_edits.trees import (
    JUMPS,
    assigned,
    blocks,
    called,
    expression,
    factors,
    fresh_names,
    names,
    negated,
    pure,
    rewrite_expressions,
    rewrite_statements,
    start,
    statements,
    text,
)

SCOPES = (ast.Lambda, ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp)


def untransposed(node: ast.AST) -> ast.expr | None:
    """The matrix under a transpose, however it is spelled."""
    if isinstance(node, ast.Attribute) and node.attr == "T":
        return node.value
    if called(node) == "transpose" and not node.args:
        return node.func.value
    if called(node) == "transpose" and text(node.func) == "np.transpose" and len(node.args) == 1:
        return node.args[0]
    return None


def small_steps(function: ast.FunctionDef, rng: random.Random) -> None:
    """Break long statements up, giving their inner values names of their own."""
    fresh = fresh_names(function)

    def change(old: ast.stmt) -> list[ast.stmt] | None:
        if not isinstance(old, (ast.Assign, ast.AugAssign, ast.Return, ast.Expr)):
            return None
        if any(isinstance(n, (*SCOPES, ast.IfExp, ast.BoolOp)) for n in ast.walk(old)):
            return None
        if old.value is None or not all(map(pure, ast.iter_child_nodes(old.value))):
            return None
        steps = []

        def lift(node: ast.expr) -> ast.expr | None:
            worthy = isinstance(node, (ast.Call, ast.BinOp, ast.Subscript)) or (
                isinstance(node, ast.Attribute) and node.attr in ("T", "shape")
            )
            if not worthy or rng.random() > 0.7:
                return None
            name = fresh("temp")
            steps.extend(statements(f"{name} = {text(node)}"))
            return expression(name)

        rewrite_expressions(old.value, lift)
        return [*steps, old]

    rewrite_statements(function, change)


def flip_branches(function: ast.FunctionDef, rng: random.Random) -> None:
    """Negate conditions and swap their branches, with `pass` where there was no `else`."""
    for node in list(ast.walk(function)):
        if isinstance(node, (ast.If, ast.IfExp)) and (node.orelse or rng.random() < 0.6):
            node.test = negated(node.test)
            node.body, node.orelse = node.orelse or [ast.Pass()], node.body
    ast.fix_missing_locations(function)


def regroup_assignments(function: ast.FunctionDef, rng: random.Random) -> None:
    """Give each unpacked name its own line, and join neighbouring assignments into one."""
    fresh = fresh_names(function)

    def split(old: ast.Assign) -> list[ast.stmt]:
        targets, lines = old.targets[0].elts, []
        if isinstance(old.value, ast.Tuple) and not set(names(old.value)) & set(
            names(old.targets[0])
        ):
            values = [text(value) for value in old.value.elts]
        else:
            whole = text(old.value)
            if whole != "self.history":
                whole = fresh("both")
                lines.append(f"{whole} = {text(old.value)}")
            values = [f"{whole}[{n}]" for n in range(len(targets))]
        lines += [f"{text(t)} = {value}" for t, value in zip(targets, values, strict=True)]
        return statements("\n".join(lines))

    for block in blocks(function):
        new: list[ast.stmt] = []
        previous = ""
        for old in block:
            name = assigned(old)
            if isinstance(old, ast.Assign) and isinstance(old.targets[0], ast.Tuple):
                new += split(old)
            elif name and previous and previous not in names(old):
                values = f"{text(new[-1].value)}, {text(old.value)}"
                new[-1:] = statements(f"{previous}, {name} = {values}")
                name = ""
            else:
                new.append(old)
            previous = name
        block[:] = new


def numpy_spelling(function: ast.FunctionDef, rng: random.Random) -> None:
    """Use other numpy spellings for products, transposes, copies and filled arrays."""
    product = rng.sample(["({}) @ ({})", "np.matmul({}, {})", "np.dot({}, {})", "({}).dot({})"], 2)
    transpose = rng.sample(["({}).T", "({}).transpose()", "np.transpose({})"], 2)

    def other(node: ast.expr, forms: list[str], parts: list[ast.expr]) -> ast.expr:
        options = [expression(form.format(*map(text, parts))) for form in forms]
        return next(option for option in options if text(option) != text(node))

    def change(node: ast.expr) -> ast.expr | None:
        if factors(node):
            return other(node, product, factors(node))
        if untransposed(node):
            return other(node, transpose, [untransposed(node)])
        name = called(node)
        if name == "copy" and not node.args:
            return expression(f"np.copy({text(node.func.value)})")
        if name in ("ones", "zeros") and len(node.args) == 1 and not node.keywords:
            return expression(f"np.full({text(node.args[0])}, {float(name == 'ones')})")
        if name in ("ones_like", "zeros_like") and len(node.args) == 1:
            array = text(node.args[0])
            kind = text(node.keywords[0]) if node.keywords else f"dtype=({array}).dtype"
            return expression(f"np.{name.removesuffix('_like')}(({array}).shape, {kind})")
        if name in ("add", "multiply") and len(node.args) == 2:
            return ast.BinOp(node.args[0], ast.Add() if name == "add" else ast.Mult(), node.args[1])
        return None

    rewrite_expressions(function, change)


def rearrange_algebra(function: ast.FunctionDef, rng: random.Random) -> None:
    """Write A @ B as (B.T @ A.T).T, and swap the sides of sums and elementwise products."""

    def turned(node: ast.expr) -> ast.expr:
        return untransposed(node) or ast.Attribute(node, "T", ast.Load())

    def change(node: ast.expr) -> ast.expr | None:
        if factors(node):
            left, right = factors(node)
            return turned(ast.BinOp(turned(right), ast.MatMult(), turned(left)))
        if untransposed(node) and untransposed(untransposed(node)):
            return untransposed(untransposed(node))
        if isinstance(node, ast.BinOp) and isinstance(node.op, (ast.Add, ast.Mult)):
            if not re.search("['\"]", text(node)):
                node.left, node.right = node.right, node.left
        elif called(node) in ("add", "multiply") and len(node.args) == 2:
            node.args.reverse()
        return None

    rewrite_expressions(function, change)


def read_fields_first(function: ast.FunctionDef, rng: random.Random) -> None:
    """Read the history and other fields of `self` into variables at the top of the method."""
    fresh = fresh_names(function)
    stems = {
        "self.history[0]": "kind",
        "self.history[1]": "lhs",
        "self.history[2]": "rhs",
        "self.shape": "size",
        "self.arr": "values",
        "self.requires_grad": "wanted",
    }
    chosen: dict[str, str] = {}

    def change(node: ast.expr) -> ast.expr | None:
        source = text(node)
        if source not in stems or not isinstance(node.ctx, ast.Load):
            return None
        if source not in chosen:
            chosen[source] = fresh(stems[source])
        return expression(chosen[source])

    rewrite_expressions(function, change)
    lines = [f"{name} = {source}" for source, name in chosen.items()]
    parts = [chosen.get(f"self.history[{n}]", "") for n in range(3)]
    if all(parts) and rng.random() < 0.5:
        lines = [line for line in lines if "self.history" not in line]
        lines.insert(0, f"{', '.join(parts)} = self.history")
    function.body[start(function) : start(function)] = statements("\n".join(lines))


def padding(function: ast.FunctionDef, rng: random.Random) -> None:
    """Scatter needless checks and unused variables among the real statements."""
    if not function.args.args or function.args.args[0].arg != "self":
        return
    fresh = fresh_names(function)
    fillers = [
        "assert len(self.history) == 3",
        "assert self.arr is not None, 'no values'",
        "if self.history is None:\n raise ValueError('no history')",
        "if not isinstance(self.arr, np.ndarray):\n raise TypeError('not an array')",
        f"{fresh('dims')} = len(self.shape)",
        f"{fresh('count')} = 0",
        f"{fresh('done')} = False",
        f"{fresh('rows')} = self.arr.shape[0]",
    ]
    for filler in rng.sample(fillers, rng.randint(2, 3)):
        block = rng.choice([function.body, *blocks(function)])
        first = start(function) if block is function.body else 0
        position = rng.randint(first, max(first, len(block) - 1))
        block[position:position] = statements(filler)


def repeat_in_branches(function: ast.FunctionDef, rng: random.Random) -> None:
    """Copy the statements that follow an `if` into each of its branches."""
    for block in blocks(function):
        for position in reversed(range(len(block) - 1)):
            old, tail = block[position], block[position + 1 :]
            if not isinstance(old, ast.If) or isinstance(old.body[-1], JUMPS):
                continue
            if sum(len(text(line).splitlines()) for line in tail) <= 7:
                old.body += copy.deepcopy(tail)
                if not old.orelse or not isinstance(old.orelse[-1], JUMPS):
                    old.orelse += tail
                del block[position + 1 :]
            break


EDITS: dict[str, list] = {
    "padding": [padding],
    "rearrange algebra": [rearrange_algebra],
    "read fields first": [read_fields_first],
    "flip branches": [flip_branches],
    "small steps": [small_steps],
    "regroup assignments": [regroup_assignments],
    "numpy spelling": [numpy_spelling],
    "repeat in branches": [repeat_in_branches],
    "mix one": [small_steps, rearrange_algebra, repeat_in_branches],
    "mix two": [numpy_spelling, regroup_assignments, read_fields_first],
}
