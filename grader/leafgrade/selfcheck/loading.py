"""Runs a student's file as a module, forgiving stray imports and scratch code."""

from __future__ import annotations

import ast
import builtins
import functools
import sys
import time
from types import CodeType, ModuleType
from typing import Sequence

from leafgrade.selfcheck.blame import LONGEST_MESSAGE, STUDENT_FILE, blame
from leafgrade.selfcheck.imports import import_guard
from leafgrade.selfcheck.statements import (
    IMPORTS,
    bound_name,
    idle_inner_imports,
    scratch_statements,
    single_statements,
)

LAZY_ANNOTATIONS = __import__("__future__").annotations.compiler_flag
QUICK_LOAD = 0.1  # seconds of CPU


class LoadError(Exception):
    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.message = message[:LONGEST_MESSAGE]
        self.line = line


class Submission:
    """A loaded file. `needs` are the names that the lab asks for; it defines at least one."""

    module: ModuleType

    def __init__(
        self, source: bytes, needs: Sequence[str], allowed: Sequence[str], skip_scratch: bool
    ) -> None:
        self.advisories: list[str] = []
        self._needs = needs
        self._failed_imports: dict[str, LoadError] = {}
        self._failure = LoadError(
            f"the file does not define {' or '.join(needs[:3])}: "
            "start from the lab's skeleton and keep its names"
        )
        idle_lines = functools.lru_cache()(lambda: idle_inner_imports(ast.parse(source)))
        self._builtins = dict(vars(builtins), __import__=import_guard(allowed, idle_lines))
        whole = _compiled(source)
        self._steps = [whole]
        started = time.process_time()
        if skip_scratch or not self._replay():
            self._run_by_statement(source, whole.co_flags & LAZY_ANNOTATIONS, skip_scratch)
        self._quick = time.process_time() - started < QUICK_LOAD
        if not self._has_a_part():
            raise self._failure

    def reset(self) -> None:
        """Forget what earlier calls left in the file's globals, if loading again is quick."""
        loaded = self.module
        if self._quick and not self._replay():
            self.module = sys.modules["submission"] = loaded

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

    def _replay(self) -> bool:
        """Run the steps in a new module, and say whether they all worked."""
        self.module = sys.modules["submission"] = ModuleType("submission")
        vars(self.module).update(__builtins__=self._builtins, __file__="submission.py")
        try:
            for step in self._steps:
                exec(step, vars(self.module))
        except BaseException:
            return False
        return True

    def _run_by_statement(self, source: bytes, flags: int, skip_scratch: bool) -> None:
        self._steps = []
        self._replay()
        program = ast.parse(source)
        skipped = scratch_statements(program) if skip_scratch else set()
        for statement in single_statements(program):
            if statement in skipped and self._has_a_part():
                continue
            program.body = [statement]
            try:
                step = compile(program, STUDENT_FILE, "exec", flags, True)
                exec(step, vars(self.module))
                self._steps.append(step)
            except BaseException as error:
                self._note(statement, error)
                if isinstance(error, SystemExit) or isinstance(statement, ast.Raise):
                    return  # on purpose, so what follows was never meant to run

    def _note(self, statement: ast.stmt, error: BaseException) -> None:
        message, line, _ = blame(error)
        if isinstance(statement, IMPORTS):
            self._failed_imports[bound_name(statement.names[0])] = LoadError(message, line)
            advice = "Remove this import"
        else:
            if not self._failure.line or getattr(statement, "name", "") in self._needs:
                self._failure = self.needed_import(error) or LoadError(message, line)
            advice = 'Move test code under `if __name__ == "__main__":`'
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
