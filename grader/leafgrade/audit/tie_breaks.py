"""Copies of a reference that each break one kind of tie in another way."""

import ast
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from leafgrade.audit.mutants import spliced
from leafgrade.course.skeleton import functions_of, marked_lines
from leafgrade.runtime.student_code import StudentCode

HELPER = Path(__file__).with_name("other_choice.py")
FUNCTIONS = {"min", "max", "sorted", "heappop", "argmin", "argmax", "argsort"}
METHODS = {"heappop", "argmin", "argmax", "argsort", "idxmin", "idxmax", "sort", "most_common"}


class TieBreak(NamedTuple):
    place: str  # such as "line 7, `max(gains)`"
    code: StudentCode


def tie_breaks(reference: str, chooser: str) -> Iterator[TieBreak]:
    """`chooser` names one of those in the helper."""
    marked = marked_lines(reference)
    own = {function.name for function in functions_of(reference).values()}
    helpers = {HELPER.name: HELPER.read_bytes()}
    for node, call in _choices(ast.parse(reference), own):
        if node.lineno in marked:
            source = spliced(reference, node, f"__import__('{HELPER.stem}').{chooser}.{call}")
            code = StudentCode.of(source.encode(), helpers)
            yield TieBreak(f"line {node.lineno}, `{ast.unparse(node)}`", code)


def _choices(tree: ast.Module, own: set[str]) -> Iterator[tuple[ast.expr, str]]:
    """Each place that chooses a best, with the call of a `Chooser` that does the same."""
    for node in ast.walk(tree):
        match node:
            case ast.Call(func=ast.Name(id=name)) if name in FUNCTIONS - own:
                yield node, _call(name, "None", node)
            case ast.Call(func=ast.Attribute(value=owner, attr=name)) if name in METHODS - own:
                yield node, _call(name, ast.unparse(owner), node)
            case ast.Call(
                func=ast.Attribute(value=owner, attr="index"),
                args=[ast.Call(func=ast.Name(id="min" | "max"))],
            ):
                yield node, _call("index", ast.unparse(owner), node)
            case ast.If():
                yield from _tests_for_a_new_best(node)


def _call(name: str, owner: str, call: ast.Call) -> str:
    arguments = [repr(name), owner, *map(ast.unparse, [*call.args, *call.keywords])]
    return f"call({', '.join(arguments)})"


def _tests_for_a_new_best(branch: ast.If) -> Iterator[tuple[ast.expr, str]]:
    """Such as `if gain > best:`, where the branch then sets `best`."""
    nodes = [node for statement in branch.body for node in ast.walk(statement)]
    assigned = {ast.unparse(n) for n in nodes if isinstance(getattr(n, "ctx", None), ast.Store)}
    for test in ast.walk(branch.test):
        match test:
            case ast.Compare(left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE() as op], [right]):
                sides = ast.unparse(left), ast.unparse(right)
                is_a_bound = any(isinstance(side, ast.Constant) for side in (left, right))
                if not is_a_bound and any(_is_kept_in(side, assigned) for side in (left, right)):
                    if_equal = isinstance(op, ast.LtE | ast.GtE)
                    yield test, f"improves({ast.unparse(test)}, {if_equal}, {', '.join(sides)})"


def _is_kept_in(side: ast.expr, assigned: set[str]) -> bool:
    """As `best` is, or `best[0]`, `gains[best]` or `costs.get(node, inf)`."""
    match side:
        case ast.Call(func=ast.Attribute(value=table, attr="get"), args=[key, *_]):
            return f"{ast.unparse(table)}[{ast.unparse(key)}]" in assigned
        case ast.Subscript(value=table, slice=key):
            return not assigned.isdisjoint(map(ast.unparse, [side, table, key]))
    return ast.unparse(side) in assigned
