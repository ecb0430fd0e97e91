"""Tells a file's scratch code, such as a test at the bottom, from the code that the lab needs."""

from __future__ import annotations

import ast
import builtins
import sys
from types import CodeType
from typing import Any, Iterable, Iterator

from leafgrade.runtime.statements import DEFINITIONS, IMPORTS, Statement, bound_name, names_in

MOST_STEPS = 30_000  # lines and calls, for one statement of scratch code


def scratch_code(
    statements: list[Statement], given: set[Statement], lab_names: Iterable[str]
) -> set[Statement]:
    """The statements that neither set nor change anything which the lab's own names lead to."""
    defining = [s for s in statements if isinstance(s.node, IMPORTS + DEFINITIONS)]
    doubtful = set(statements).difference(defining, given)
    if not doubtful:
        return set()
    unneeded = {s: s.names_set() for s in defining}
    defined = set(vars(builtins)).union(*unneeded.values())
    modules = {bound_name(a) for s in defining if type(s.node) is ast.Import for a in s.node.names}
    own = {s.node.name for s in defining if isinstance(s.node, DEFINITIONS)}
    for statement in doubtful:
        # `sum = a + b` only clashes with a name that is defined already.
        unneeded[statement] = statement.names_set() - defined
        unneeded[statement] |= _names_changed(statement, own, modules)
    # A decorator can file a function away, where no name leads to it.
    found = [*given, *(s for s in defining if getattr(s.node, "decorator_list", None))]
    needed = set(lab_names)
    names_at_stake: set[str] = set().union(*unneeded.values())
    while True:
        found += [s for s, names in unneeded.items() if names & needed]
        if not found:
            return doubtful.intersection(unneeded)
        for statement in found:
            unneeded.pop(statement, None)
            needed |= statement.names_read(among=names_at_stake - needed)
        found = []


def run_briefly(code: CodeType, scope: dict[str, Any]) -> None:
    """Run it for a counted number of steps, which a slow machine cannot change."""
    steps = 0

    def count(*_: object) -> Any:
        nonlocal steps
        steps += 1
        if steps > MOST_STEPS:
            raise KeyboardInterrupt("it went on for too long")  # passes through `except Exception`
        return count

    sys.settrace(count)
    try:
        exec(code, scope)
    finally:
        sys.settrace(None)


def _names_changed(statement: Statement, own: set[str], modules: set[str]) -> set[str]:
    """On purpose, as by `a.b = c`, or by `f = logged(f)` for one of the file's `own` functions."""
    names = set()
    for node in _nodes_run_now(statement.node):
        if isinstance(node, DEFINITIONS):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(bound_name(node))
        elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            name = node.targets[0].id
            if isinstance(node.value, (ast.Lambda, ast.Name)) or name in names_in(node.value):
                names |= {name} & own
        elif isinstance(node, (ast.Attribute, ast.Subscript)) and type(node.ctx) is not ast.Load:
            names.add(_owner(node))
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            names |= {_changed_by(node.value)} - modules
    return names


def _changed_by(call: ast.Call) -> str:
    """A call whose result is thrown away is there for its effect, as in `RULES.update(...)`."""
    if getattr(call.func, "id", "") == "setattr" and call.args:
        return _owner(call.args[0])
    return _owner(call.func) if isinstance(call.func, ast.Attribute) else ""


def _owner(node: ast.expr) -> str:
    """The `a` of `a.b[c].d`."""
    while isinstance(node, (ast.Attribute, ast.Subscript)):
        node = node.value
    return getattr(node, "id", "")


def _nodes_run_now(statement: ast.stmt) -> Iterator[ast.AST]:
    """All of its parts but the insides of functions and classes."""
    waiting: list[ast.AST] = [statement]
    while waiting:
        node = waiting.pop()
        yield node
        if not isinstance(node, (*DEFINITIONS, ast.Lambda)):
            waiting.extend(ast.iter_child_nodes(node))
