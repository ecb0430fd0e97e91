"""A digest that is equal for code that differs only in names, comments and layout."""

import ast
from functools import cache
from hashlib import sha256
from typing import Any

from leafgrade.similarity.program import Function, Program
from leafgrade.similarity.values import constant_label

_UNREAD = frozenset({"ctx", "annotation", "returns", "type_comment"})


def digest_of_code(functions: list[Function], program: Program) -> str:
    """Each name that a student can choose becomes a number, in the order of its first use."""
    words: list[object] = []
    defined: dict[str, int] = {}
    for function in functions:
        variables: dict[str, int] = {}
        waiting: list[Any] = [function]
        while waiting:  # by type, as `match` would take twice as long
            kind = type(node := waiting.pop())
            if kind is ast.Name or kind is ast.arg:
                name = node.id if kind is ast.Name else node.arg
                is_set = kind is ast.arg or type(node.ctx) is ast.Store
                if is_set or name in variables:
                    words.append(variables.setdefault(name, len(variables)))
                else:
                    waiting.append("module" if name in program.modules else name)
            elif kind is list:
                waiting += ["end", *node[::-1]]
            elif kind is str:
                is_own = node in program.own_names
                words.append([defined.setdefault(node, len(defined))] if is_own else node)
            elif kind is ast.Constant:
                words.append(constant_label(node.value))
            elif not isinstance(node, ast.AST):
                words.append(node)
            elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
                words.append(kind.__name__)
                waiting += [getattr(node, field) for field in _fields(node._fields)]
    return sha256(repr(words).encode()).hexdigest()[:16]


@cache
def _fields(every: tuple[str, ...]) -> list[str]:
    """The last is read first. A comprehension must set its variables before it uses them."""
    fields = [field for field in every if field not in _UNREAD]
    return fields if "generators" in fields else fields[::-1]
