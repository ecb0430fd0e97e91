"""Runs a student's file as a module, forgiving stray imports and scratch code."""

from __future__ import annotations

import ast
import builtins
import copy
import sys
from types import CodeType, ModuleType
from typing import Iterator, Sequence

from leafgrade.selfcheck.blame import STUDENT_FILE, blame
from leafgrade.selfcheck.imports import import_guard

IMPORTS = (ast.Import, ast.ImportFrom)
DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
LAZY_ANNOTATIONS = __import__("__future__").annotations.compiler_flag


class LoadError(Exception):
    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.line = line


class Submission:
    """A loaded file. `needs` are the names that the lab asks for; it defines at least one."""

    def __init__(
        self, source: bytes, needs: Sequence[str], allowed: Sequence[str], skip_scratch: bool
    ) -> None:
        self.advisories: list[str] = []
        self._needs = needs
        self._allowed = allowed
        self._failed_imports: dict[str, LoadError] = {}
        code = _compiled(source)
        if skip_scratch or not self._runs_whole(code):
            self._run_by_statement(source, code.co_flags & LAZY_ANNOTATIONS, skip_scratch)
        if not self._has_a_part():
            raise LoadError(
                f"the file does not define {' or '.join(needs[:3])}: "
                "start from the lab's skeleton and keep its names"
            )

    def needed_import(self, error: BaseException) -> LoadError | None:
        """The failed import behind `error`, if that is its cause."""
        if isinstance(error, ImportError):
            return LoadError(*blame(error)[:2])
        if isinstance(error, NameError):
            for name, failure in self._failed_imports.items():
                if f"name '{name}' is not defined" in str(error):
                    return failure
        return None

    def _has_a_part(self) -> bool:
        return any(name in vars(self.module) for name in self._needs)

    def _start_afresh(self) -> None:
        self.module = sys.modules["submission"] = ModuleType("submission")
        guarded = dict(vars(builtins), __import__=import_guard(self._allowed))
        vars(self.module).update(__builtins__=guarded, __file__="submission.py")

    def _runs_whole(self, code: CodeType) -> bool:
        self._start_afresh()
        try:
            exec(code, vars(self.module))
        except BaseException:
            return False
        return True

    def _run_by_statement(self, source: bytes, flags: int, skip_scratch: bool) -> None:
        self._start_afresh()
        program = ast.parse(source)
        own_names = _own_names(program)
        for statement in _single_statements(program):
            if skip_scratch and self._has_a_part() and _is_scratch(statement, own_names):
                continue
            program.body = [statement]
            try:
                exec(compile(program, STUDENT_FILE, "exec", flags, True), vars(self.module))
            except BaseException as error:
                self._forgive(statement, error)

    def _forgive(self, statement: ast.stmt, error: BaseException) -> None:
        message, line, _ = blame(error)
        if isinstance(statement, IMPORTS):
            alias = statement.names[0]
            name = alias.asname or alias.name.partition(".")[0]
            self._failed_imports[name] = LoadError(message, statement.lineno)
            advice = "Remove this import"
        elif self._has_a_part():
            advice = 'Move test code under `if __name__ == "__main__":`'
        else:
            raise self.needed_import(error) or LoadError(message, line)
        self.advisories.append(f"Line {statement.lineno} failed ({message}). {advice}.")


def _compiled(source: bytes) -> CodeType:
    if b"\0" in source:
        raise LoadError("the file is UTF-16 or not text at all: save it as plain text in UTF-8")
    try:
        return compile(source, STUDENT_FILE, "exec", dont_inherit=True)
    except SyntaxError as error:
        message = f"{type(error).__name__}: {error.msg}"
        if isinstance(error, TabError):
            message += " (indent with spaces only)"
        elif "codec" in message or "encoding" in message:
            message += " (save the file in UTF-8)"
        raise LoadError(message, error.lineno or None) from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise LoadError(f"Python cannot read the file ({blame(error)[0]})") from None


def _single_statements(program: ast.Module) -> Iterator[ast.stmt]:
    """Top-level statements, with `import a, b` split so that one bad name spares the other."""
    for statement in list(program.body):
        if isinstance(statement, IMPORTS):
            for alias in statement.names:
                single = copy.copy(statement)
                single.names = [alias]
                yield single
        else:
            yield statement


def _own_names(program: ast.Module) -> set[str]:
    defined = {node.name for node in program.body if isinstance(node, DEFINITIONS)}
    for statement in program.body:
        if isinstance(statement, ast.Assign) and _is_scratch(statement, defined):
            defined.update(*map(names_in, statement.targets))
    return defined


def _is_scratch(statement: ast.stmt, own_names: set[str]) -> bool:
    """True unless it defines something: `EPS = np.finfo(float).eps` stays, `a = Tensor()` goes."""
    if isinstance(statement, (ast.Assign, ast.AnnAssign)):
        calls = (node for node in ast.walk(statement) if isinstance(node, ast.Call))
        return any(names_in(call) & own_names for call in calls)
    return not isinstance(statement, IMPORTS + DEFINITIONS)


def names_in(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
