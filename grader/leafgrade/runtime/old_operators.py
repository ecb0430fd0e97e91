"""Lends what `float(a)`, `a[i] = b`, `a[list]` and `a == b` meant in older numpy.

No name stands for these, so the file's syntax tree is changed to call the functions below.
"""

from __future__ import annotations

import ast
import functools
import operator
from typing import Any, Callable

import numpy as np


def lend(program: ast.Module, builtins: dict[str, Any]) -> None:
    builtins.update({helper.__name__: helper for helper in HELPERS})
    ast.fix_missing_locations(_Rewriter().visit(program))


def with_one_element_arrays(function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """Before numpy 2.4, an array of one element could stand for a number."""
    try:
        return function(*arguments, **options)
    except TypeError as error:
        if "0-dimensional" not in str(error):
            raise
    try:
        return function(*map(_as_number, arguments), **options)
    except TypeError:
        raise TypeError("only length-1 arrays can be converted to Python scalars") from None


def old_map(function: Callable[..., Any], *iterables: Any) -> Any:
    return map(functools.partial(with_one_element_arrays, function), *iterables)


def old_percent_format(text: str, values: Any) -> Any:
    try:
        return text % values
    except TypeError:
        return with_one_element_arrays(operator.mod, text, _as_number(values))


def old_equals(left: Any, right: Any, wanted: bool) -> Any:
    """Before numpy 1.25, arrays that could not be compared were simply unequal."""
    for array, other in [(left, right), (right, left)]:
        if type(array) is np.ndarray and array.dtype.kind in "biuf" and type(other) is str:
            return not wanted
    try:
        return left == right if wanted else left != right
    except ValueError as error:
        if "broadcast together" not in str(error):
            raise
        return not wanted


class OldIndexing:
    def __init__(self, container: Any) -> None:
        self._container = container

    def __getitem__(self, index: Any) -> Any:
        return self._container[self._as_tuple(index)]

    def __setitem__(self, index: Any, value: Any) -> None:
        index = self._as_tuple(index)
        try:
            self._container[index] = value
        except (TypeError, ValueError):
            if type(self._container) is not np.ndarray:
                raise
            self._container[index] = _as_number(value)

    def _as_tuple(self, index: Any) -> Any:
        """Before numpy 1.23, a list that held slices or sequences stood for a tuple."""
        if type(index) is list and type(self._container) is np.ndarray and len(index) <= 32:
            kinds = (slice, list, tuple, np.ndarray, type(None), type(...))
            if any(isinstance(part, kinds) for part in index):
                return tuple(index)
        return index


HELPERS: list[Any] = [with_one_element_arrays, old_map, old_percent_format, old_equals, OldIndexing]


def _as_number(value: Any) -> Any:
    if type(value) is tuple:
        return tuple(map(_as_number, value))
    return value.item() if isinstance(value, np.ndarray) and value.size == 1 else value


class _Rewriter(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
        if name in ("float", "int", "complex") and not node.keywords:
            return _call(node, with_one_element_arrays, node.func, *node.args)
        if getattr(node.func, "id", "") == "map" and not node.keywords:
            return _call(node, old_map, *node.args)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.op, ast.Mod) and isinstance(getattr(node.left, "value", None), str):
            return _call(node, old_percent_format, node.left, node.right)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if len(node.ops) == 1 and isinstance(node.ops[0], (ast.Eq, ast.NotEq)):
            wanted = ast.Constant(isinstance(node.ops[0], ast.Eq))
            return _call(node, old_equals, node.left, node.comparators[0], wanted)
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        self.generic_visit(node)
        may_be_list = not isinstance(node.slice, (ast.Tuple, ast.Slice, ast.Constant))
        if isinstance(node.ctx, ast.Store) or (may_be_list and isinstance(node.ctx, ast.Load)):
            node.value = _call(node, OldIndexing, node.value)
        return node


def _call(place: ast.expr, helper: Callable[..., Any], *arguments: ast.expr) -> ast.expr:
    call = ast.Call(ast.Name(helper.__name__, ast.Load()), list(arguments), [])
    return ast.copy_location(call, place)
