"""Runs a student's file as a module, as much of it as will run."""

from __future__ import annotations

import ast
import builtins
import linecache
import sys
from types import ModuleType
from typing import Any, Mapping, NamedTuple, Sequence

from leafgrade.runtime import advisories, old_operators
from leafgrade.runtime.caught_errors import note_caught_errors
from leafgrade.runtime.chance import pin_hash, pinned_id
from leafgrade.runtime.failures import STUDENT_FILE, CannotRun, Failure, failure_of
from leafgrade.runtime.imports import Importer, ImportRule
from leafgrade.runtime.no_prints import WithoutPrints
from leafgrade.runtime.scratch_code import run_briefly, scratch_code
from leafgrade.runtime.second_tries import (
    CUT_SHORT,
    NO_PRINTS,
    OTHER_VERSIONS,
    SCRATCH_CODE,
    Concessions,
)
from leafgrade.runtime.statements import DEFINITIONS, IMPORTS, Statement, parsed, statements_of
from leafgrade.runtime.unavailable import Unavailable

MOST_ADVISORIES = 5


class Skeleton(NamedTuple):
    """What the loader needs to know of the file that students begin from."""

    to_write: Sequence[str]  # the functions and classes that have a part for the student
    names: Sequence[str]  # all that it defines or imports
    given_lines: Sequence[str]  # the first line of each of its other top-level statements


class Submission:
    """A compiled file, from which each topic gets a fresh module. Raises `CannotRun`."""

    def __init__(
        self,
        source: bytes,
        skeleton: Skeleton,
        rule: ImportRule | None,
        concessions: Concessions,
        name: str = "submission",
    ) -> None:
        self.advisories: list[str] = []
        self.caught_errors: list[Failure] = []  # by the file itself, since it was last loaded
        self._skeleton = skeleton
        self._rule = rule
        self._name = name
        self._builtins = dict(vars(builtins), id=pinned_id)
        filename = STUDENT_FILE if name == "submission" else f"{name}.py"
        self._program = parsed(source, filename)
        if NO_PRINTS in concessions:
            WithoutPrints().visit(self._program)
        if OTHER_VERSIONS in concessions:
            old_operators.lend(self._program, self._builtins)
            note_caught_errors(self._program, self._builtins, self.caught_errors)
        self._statements = statements_of(self._program, filename)
        lines, given_lines = source.splitlines(), {text.encode() for text in skeleton.given_lines}
        given = {s for s in self._statements if lines[s.node.lineno - 1].strip() in given_lines}
        self.scratch_code = scratch_code(self._statements, given, skeleton.names)
        self._runs_scratch_code = SCRATCH_CODE in concessions
        self._cuts_short = CUT_SHORT in concessions
        # For `inspect.getsource` and tracebacks, as the file is not on this disk.
        text = source.decode("utf-8", "replace").splitlines(keepends=True)
        for known_as in (filename, f"{name}.py"):
            linecache.cache[known_as] = len(source), None, text, known_as

    def load(self, earlier_labs: Mapping[str, ModuleType]) -> ModuleType:
        module = sys.modules[self._name] = ModuleType(self._name)
        importer = Importer(self._rule, self._program, earlier_labs)
        scope = vars(module)
        scope["__file__"] = f"{self._name}.py"
        scope["__builtins__"] = dict(self._builtins, __import__=importer)
        failures = []
        for statement in self._statements:
            try:
                if statement not in self.scratch_code:
                    _run(statement, scope, self._cuts_short)
                elif self._runs_scratch_code:
                    run_briefly(statement.code, scope)
            except BaseException as error:
                if statement not in self.scratch_code:
                    failures.append(failure_of(error))
                    for name in statement.names_set():
                        scope.setdefault(name, Unavailable(failures[-1]))
                elif _ends_the_file(statement, error) and self._has_a_part(scope):
                    break
        self.caught_errors.clear()  # at the top level they are optional imports and the like
        self.advisories = self._advisories([*importer.failures, *failures])
        if not self._has_a_part(scope):
            raise CannotRun(self._why_no_part(scope, failures))
        return module

    def _has_a_part(self, scope: dict[str, Any]) -> bool:
        parts = [scope[name] for name in self._skeleton.to_write if name in scope]
        return not all(isinstance(part, Unavailable) for part in parts)

    def _why_no_part(self, scope: dict[str, Any], failures: list[Failure]) -> Failure:
        names = self._skeleton.to_write
        own = [scope[name]._failure for name in names if name in scope]
        absent = (
            f"the file does not define {' or '.join(names[:3])}: "
            "start from the lab's skeleton and keep its names"
        )
        first: Failure = [*own, *failures, Failure("error", absent)][0]
        return first

    def _advisories(self, failures: list[Failure]) -> list[str]:
        notes = list(dict.fromkeys(map(advisories.for_failed_line, failures)))
        if self.scratch_code and not self._runs_scratch_code:
            line = min(statement.node.lineno for statement in self.scratch_code)
            notes.insert(0, advisories.for_scratch_code(line))
        return notes[:MOST_ADVISORIES]


def _run(statement: Statement, scope: dict[str, Any], briefly: bool) -> None:
    node = statement.node
    if isinstance(node, IMPORTS):
        # A failed `import cupy as np` must not take the place of numpy.
        before = dict(scope)
        exec(statement.code, scope)
        scope.update({n: old for n, old in before.items() if type(scope[n]) is Unavailable})
        return
    try:
        (run_briefly if briefly else exec)(statement.code, scope)
    except (NameError, TypeError, AttributeError):
        if not isinstance(node, (*DEFINITIONS, ast.AnnAssign)):
            raise
        # Since Python 3.14, an annotation can name what does not exist yet.
        exec(statement.with_lazy_annotations().code, scope)
    if isinstance(node, ast.ClassDef):
        pin_hash(scope[node.name])


def _ends_the_file(statement: Statement, error: BaseException) -> bool:
    """Whether it stops on purpose, as before an old draft that was never meant to run."""
    return isinstance(error, SystemExit) or isinstance(statement.node, ast.Raise)
