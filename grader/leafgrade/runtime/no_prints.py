"""Leaves out the statements that only print or log, for a file that they make too slow."""

from __future__ import annotations

import ast

from leafgrade.runtime.second_tries import PRINTING_CALLS


class WithoutPrints(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        called = getattr(node.value, "func", None)
        name = getattr(called, "id", None) or getattr(called, "attr", None)
        return ast.copy_location(ast.Pass(), node) if name in PRINTING_CALLS else node
