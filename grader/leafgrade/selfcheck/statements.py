"""Tells a file's definitions from its scratch code and its idle imports."""

from __future__ import annotations

import ast
import copy
from typing import Iterator

IMPORTS = (ast.Import, ast.ImportFrom)
DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


def names_in(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def bound_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def single_statements(program: ast.Module) -> Iterator[ast.stmt]:
    """Top-level statements, with `import a, b` split so that one bad name spares the other."""
    for statement in list(program.body):
        if isinstance(statement, IMPORTS):
            for alias in statement.names:
                single = copy.copy(statement)
                single.names = [alias]
                yield single
        else:
            yield statement


def scratch_statements(program: ast.Module) -> set[ast.stmt]:
    """Those that define nothing: `a = Tensor(x)` is one, and `EPS = np.finfo(float).eps` is not."""
    own = {node.name for node in program.body if isinstance(node, DEFINITIONS)}
    scratch: set[ast.stmt] = set()
    for statement in program.body:
        if isinstance(statement, (ast.Assign, ast.AnnAssign)):
            calls = (node for node in ast.walk(statement) if isinstance(node, ast.Call))
            if any(names_in(call) & own for call in calls):
                scratch.add(statement)
                own.update(*map(names_in, getattr(statement, "targets", [])))
        elif not isinstance(statement, IMPORTS + DEFINITIONS):
            scratch.add(statement)
    return scratch


def idle_inner_imports(program: ast.Module) -> set[int]:
    """The lines of imports, inside a function or class, whose names are never used."""
    used = names_in(program) | {"*"}
    return {
        node.lineno
        for definition in program.body
        if isinstance(definition, DEFINITIONS)
        for node in ast.walk(definition)
        if isinstance(node, IMPORTS) and not used & set(map(bound_name, node.names))
    }
