"""Splits a file into its top-level statements, so that one can fail while the others run."""

from __future__ import annotations
import __future__

import ast
import dis
from types import CodeType
from typing import Iterator

from leafgrade.runtime.failures import LONGEST_MESSAGE, CannotRun, Failure, failure_of
from leafgrade.runtime.notebooks import without_magics
from leafgrade.runtime.student_code import Piece

IMPORTS = (ast.Import, ast.ImportFrom)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
LAZY_ANNOTATIONS = __future__.annotations.compiler_flag


class Statement:
    def __init__(self, node: ast.stmt, filename: str, flags: int) -> None:
        self.node = node
        self.code = compile(ast.Module([node], type_ignores=[]), filename, "exec", flags, True)

    def with_lazy_annotations(self) -> Statement:
        return Statement(self.node, self.code.co_filename, LAZY_ANNOTATIONS)

    def names_read(self, among: set[str]) -> set[str]:
        """Those of these global names that it reads, now or when one of its functions is called."""
        return among.intersection(_globals_read(self.code, among))

    def names_set(self) -> set[str]:
        steps = dis.get_instructions(self.code)
        return {step.argval for step in steps if step.opname in ("STORE_NAME", "STORE_GLOBAL")}


def parsed(piece: Piece, filename: str, first_line: int) -> ast.Module:
    if b"\0" in piece.text:
        message = f"{piece.file or 'the file'} is UTF-16 or not text at all"
        raise CannotRun(Failure("error", f"{message}: save it as plain text in UTF-8"))
    try:
        tree = _parsed_cell(piece.text, filename) if piece.cell else ast.parse(piece.text, filename)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise _unreadable(error, first_line) from None
    return ast.increment_lineno(tree, first_line - 1) if first_line > 1 else tree


def _parsed_cell(text: bytes, filename: str) -> ast.Module:
    """Python as it stands comes first, since a line of it can begin with `%` too."""
    try:
        return ast.parse(text, filename)
    except SyntaxError:
        return ast.parse(without_magics(text), filename)


def statements_of(program: ast.Module, filename: str) -> list[Statement]:
    """A `from __future__` line counts wherever it stands, as Colab puts its own text first."""
    statements = []
    flags = 0
    try:
        for node in program.body:
            if isinstance(node, ast.ImportFrom) and node.module == "__future__":
                if any(alias.name == "annotations" for alias in node.names):
                    flags = LAZY_ANNOTATIONS
            elif not _does_nothing(node):
                statements.append(Statement(node, filename, flags))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise _unreadable(error) from None
    return statements


def names_in(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def first_line_of(statement: ast.stmt) -> int:
    """With its decorators."""
    return min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])


def bound_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _does_nothing(node: ast.stmt) -> bool:
    """A `pass`, a docstring, or a block under `if __name__ == "__main__":`."""
    if isinstance(node, ast.Expr):
        return type(node.value).__name__ in ("Constant", "Str")  # Python 3.7 has the second
    return isinstance(node, ast.Pass) or (
        isinstance(node, ast.If)
        and not node.orelse
        and isinstance(node.test, ast.Compare)
        and isinstance(node.test.ops[0], ast.Eq)
        and names_in(node.test) == {"__name__"}
        and "'__main__'" in ast.dump(node.test)
    )


def _globals_read(code: CodeType, among: set[str]) -> Iterator[str]:
    if not among.isdisjoint(code.co_names):  # reading the instructions is slow
        steps = dis.get_instructions(code)
        yield from (step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _globals_read(constant, among)


def _unreadable(error: Exception, first_line: int = 1) -> CannotRun:
    line = None
    if isinstance(error, SyntaxError):
        message = f"{type(error).__name__}: {error.msg}"
        line = error.lineno + first_line - 1 if error.lineno else None
        if isinstance(error, TabError):
            message += " (indent with spaces only)"
        elif "codec" in message or "encoding" in message:
            message += " (save the file in UTF-8)"
    else:
        message = f"Python cannot read the file ({failure_of(error).message})"
    return CannotRun(Failure("error", message[:LONGEST_MESSAGE], line))
