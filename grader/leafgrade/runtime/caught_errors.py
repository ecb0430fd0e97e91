"""Notes the errors that a file catches itself, as one may show that it needs another version."""

from __future__ import annotations

import ast
import sys
from typing import Any

from leafgrade.runtime.failures import Failure, failure_of

MOST_NOTED = 5


def note_caught_errors(program: ast.Module, builtins: dict[str, Any], noted: list[Failure]) -> None:
    """Make each `except` block of `program` begin by adding its error to `noted`."""

    def note_caught_error() -> None:
        error = sys.exc_info()[1]
        if error and len(noted) < MOST_NOTED and failure_of(error) not in noted:
            noted.append(failure_of(error))

    builtins["note_caught_error"] = note_caught_error
    for node in ast.walk(program):
        if isinstance(node, ast.ExceptHandler):
            call = ast.Expr(ast.Call(ast.Name("note_caught_error", ast.Load()), [], []))
            node.body.insert(0, ast.fix_missing_locations(ast.copy_location(call, node)))
