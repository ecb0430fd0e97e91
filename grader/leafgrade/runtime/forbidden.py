"""Makes a use of a forbidden name raise an error, on the student's own line.

What a name stands for is checked as the line runs. So a student's own `sort` is free, and a
forbidden one costs only the topics that reach it.
"""

from __future__ import annotations

import ast
import builtins
import contextlib
import importlib
import inspect
from types import ModuleType
from typing import Any, Iterable

CHECK = "_leafgrade_allowed"


class ForbiddenName(Exception):
    pass


def thing_named(name: str) -> Any:
    """For "sorted", "list.sort", "numpy.linalg" and the like. Raises if there is none."""
    first, *rest = name.split(".")
    thing = vars(builtins)[first] if first in vars(builtins) else importlib.import_module(first)
    for part in rest:
        if isinstance(thing, ModuleType) and not hasattr(thing, part):
            importlib.import_module(f"{thing.__name__}.{part}")
        thing = getattr(thing, part)
    return thing


class Forbidden(ast.NodeTransformer):
    def __init__(self, names: Iterable[str]) -> None:
        self._things: dict[int, tuple[object, str]] = {}  # by address, with the name to report
        self._methods: list[tuple[type, str, str]] = []
        self._words: set[str] = set()  # by which code can reach any of them
        self._names = list(names)
        self.look_up()

    def look_up(self) -> None:
        """Again for each try, as a concession can put another function under one of the names."""
        for name in self._names:
            with contextlib.suppress(ImportError, AttributeError):  # another version's name
                self._add(name)

    def may_be_in(self, source: str) -> bool:
        return any(word in source for word in self._words)

    def guard(self, tree: ast.AST) -> None:
        """Changes the tree, which then needs `check` among its builtins as CHECK."""
        if self._words:
            renamed = (node for node in ast.walk(tree) if isinstance(node, ast.alias))
            self._words.update(
                [n.asname for n in renamed if n.asname and n.name.split(".")[-1] in self._words]
            )
            ast.fix_missing_locations(self.visit(tree))

    def check(self, thing: Any) -> Any:
        if id(thing) in self._things:
            raise ForbiddenName(f"this lab does not allow {self._things[id(thing)][1]}")
        if inspect.ismethod(thing) or inspect.isbuiltin(thing):
            for owner, method, name in self._methods:
                is_inherited = getattr(type(thing.__self__), method, None) is getattr(owner, method)
                if thing.__name__ == method and is_inherited:
                    raise ForbiddenName(f"this lab does not allow {name}")
        return thing

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return _checked(node) if node.id in self._words and _is_read(node) else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        return _checked(node) if node.attr in self._words and _is_read(node) else node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        is_lookup = getattr(node.func, "id", "") == "getattr"
        self.generic_visit(node)
        return _checked(node) if is_lookup else node

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return node  # its annotation uses nothing

    def visit_MatchClass(self, node: ast.AST) -> ast.AST:
        return node  # a pattern cannot hold a call

    visit_MatchValue = visit_MatchClass

    def _add(self, name: str) -> None:
        owner_name, _, word = name.rpartition(".")
        thing = thing_named(name)
        found = {word: thing}
        if isinstance(thing, ModuleType):
            found.update(_contents(thing))
        elif owner_name and isinstance(thing_named(owner_name), type):
            self._methods.append((thing_named(owner_name), word, name))
        self._words.update(found)
        self._things.update({id(one): (one, name) for one in found.values()})


def _contents(module: ModuleType) -> dict[str, object]:
    """Its own functions, classes and submodules, without those that it only imports."""
    found: dict[str, object] = {}
    for word, thing in list(vars(module).items()):
        if isinstance(thing, ModuleType):
            if thing.__name__ == f"{module.__name__}.{word}" and not word.startswith("_"):
                found.update({word: thing, **_contents(thing)})
        elif callable(thing):
            # Those written in C often come from a twin, as heapq's do from _heapq.
            home = str(getattr(thing, "__module__", "")).lstrip("_")
            if f"{home}.".startswith(f"{module.__name__}."):
                found[word] = thing
    return found


def _is_read(node: ast.Name | ast.Attribute) -> bool:
    return isinstance(node.ctx, ast.Load)


def _checked(node: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(ast.Name(CHECK, ast.Load()), [node], []), node)
