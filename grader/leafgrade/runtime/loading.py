"""Runs a student's code as a module, as much of it as will run."""

from __future__ import annotations

import ast
import builtins
import linecache
import re
import sys
from types import ModuleType
from typing import Any, Mapping, NamedTuple, Sequence

from leafgrade.runtime import advisories, old_operators
from leafgrade.runtime.caught_errors import MOST_NOTED, note_caught_errors
from leafgrade.runtime.chance import pin_hash, pinned_id
from leafgrade.runtime.failures import STUDENT_FILE, CannotRun, Failure, failure_of
from leafgrade.runtime.forbidden import CHECK
from leafgrade.runtime.helpers import HelperFinder
from leafgrade.runtime.imports import Importer, ImportRule
from leafgrade.runtime.long_integers import LongInt
from leafgrade.runtime.no_prints import WithoutPrints
from leafgrade.runtime.scratch_code import run_briefly, scratch_code
from leafgrade.runtime.second_tries import (
    CUT_SHORT,
    LONG_INTEGERS,
    NO_PRINTS,
    OTHER_VERSIONS,
    SCRATCH_CODE,
    Concessions,
)
from leafgrade.runtime.statements import DEFINITIONS, IMPORTS, Statement, parsed, statements_of
from leafgrade.runtime.student_code import StudentCode, module_name
from leafgrade.runtime.unavailable import Unavailable

MOST_ADVISORIES = 5
SOLUTION = ""  # its name among a submission's modules


class Skeleton(NamedTuple):
    """What the loader needs to know of the file that students begin from."""

    to_write: Sequence[str]  # the functions and classes that have a part for the student
    names: Sequence[str]  # all that it defines or imports
    given_lines: Sequence[str]  # the first line of each of its other top-level statements


class Loader:
    """Compiled code, from which each topic gets fresh modules. Raises `CannotRun`."""

    def __init__(
        self,
        code: StudentCode,
        skeleton: Skeleton,
        rule: ImportRule | None,
        concessions: Concessions,
        name: str = "submission",
    ) -> None:
        self.advisories: list[str] = []
        self.caught_errors: list[Failure] = []  # by the code itself, since it was last loaded
        self._code, self._skeleton, self._rule = code, skeleton, rule
        self._concessions, self._name = concessions, name
        self._builtins = dict(vars(builtins), id=pinned_id)
        if rule:
            rule.forbidden.look_up()
            self._builtins[CHECK] = rule.forbidden.check
        if LONG_INTEGERS in concessions:
            self._builtins["int"] = LongInt()
        self._program = ast.Module([], type_ignores=[])  # of all the pieces
        self._statements: dict[str, list[Statement]] = {SOLUTION: []}  # by module
        self._broken_helpers: dict[str, Failure] = {}
        self._broken_cells: list[Failure] = []
        filename = STUDENT_FILE if name == "submission" else f"{name}.py"
        self._compile(filename)
        self.scratch_code = set().union(*map(self._scratch_code_of, self._statements))
        files = {piece.file for piece in code.pieces if piece.file}
        own = [file for file in files if not (rule and rule.allows(module_name(file)))]
        self._helpers = HelperFinder(own, self._run_helper)
        # For `inspect.getsource` and tracebacks, as the file is not on this disk.
        text = code.text.decode("utf-8", "replace").splitlines(keepends=True)
        for known_as in (filename, f"{name}.py"):
            linecache.cache[known_as] = len(code.text), None, text, known_as

    def load(self, earlier_labs: Mapping[str, ModuleType]) -> ModuleType:
        module = sys.modules[self._name] = ModuleType(self._name)
        known = {self._code.own_name: module} if self._code.own_name else {}
        known.update(earlier_labs)
        self._helpers.start_afresh()
        self._importer = Importer(self._rule, self._program, known, self._helpers.names)
        self._failures = list(self._broken_cells)
        self._run_module(module, self._statements[SOLUTION])
        # The grader searches these for signs of another version. A cell that does not parse may
        # be one; what was caught at the top level is only optional imports and the like.
        self.caught_errors[:] = self._broken_cells[:MOST_NOTED]
        self.advisories = self._advisories([*self._importer.failures, *self._failures])
        if not self._has_a_part(vars(module)):
            raise CannotRun(self._why_no_part(vars(module)))
        return module

    def _compile(self, filename: str) -> None:
        """A cell or helper that does not parse costs only what needs it, as in Jupyter."""
        for piece, first_line in zip(self._code.pieces, self._code.first_lines):
            if piece.cell:
                self._builtins["display"] = print  # Jupyter has it built in
            statements = self._statements.setdefault(module_name(piece.file), [])
            try:
                tree = parsed(piece, filename, first_line)
                if NO_PRINTS in self._concessions:
                    WithoutPrints().visit(tree)
                if OTHER_VERSIONS in self._concessions:
                    old_operators.lend(tree, self._builtins)
                    note_caught_errors(tree, self._builtins, self.caught_errors)
                if self._rule:
                    self._rule.forbidden.guard(tree)
                statements += statements_of(tree, filename)
                self._program.body += tree.body
            except CannotRun as error:
                if piece.file:
                    self._broken_helpers[module_name(piece.file)] = error.failure
                elif piece.cell:
                    self._broken_cells.append(error.failure)
                else:
                    raise

    def _scratch_code_of(self, module: str) -> set[Statement]:
        statements, needed = self._statements[module], set(self._skeleton.names)
        if module != SOLUTION or self._code.own_name:
            others = b" ".join(p.text for p in self._code.pieces if module_name(p.file) != module)
            needed.update(re.findall(r"\w+", others.decode("utf-8", "replace")), ["__all__"])
        given_lines = self._skeleton.given_lines
        given = {s for s in statements if self._code.line(s.node.lineno) in given_lines}
        return scratch_code(statements, given, needed)

    def _run_helper(self, module: ModuleType) -> None:
        if module.__name__ in self._broken_helpers:
            raise CannotRun(self._broken_helpers[module.__name__])
        self._run_module(module, self._statements.get(module.__name__, []))

    def _run_module(self, module: ModuleType, statements: list[Statement]) -> None:
        scope = vars(module)
        scope["__file__"] = f"{module.__name__}.py"
        scope["__builtins__"] = dict(self._builtins, __import__=self._importer)
        for statement in statements:
            try:
                if statement not in self.scratch_code:
                    _run(statement, scope, briefly=CUT_SHORT in self._concessions)
                elif SCRATCH_CODE in self._concessions:
                    run_briefly(statement.code, scope)
            except BaseException as error:
                if statement not in self.scratch_code:
                    self._failures.append(failure_of(error))
                    for name in statement.names_set():
                        scope.setdefault(name, Unavailable(self._failures[-1]))
                elif _ends_the_file(statement, error) and self._has_a_part(scope):
                    break

    def _has_a_part(self, scope: dict[str, Any]) -> bool:
        parts = [scope[name] for name in self._skeleton.to_write if name in scope]
        return not all(isinstance(part, Unavailable) for part in parts)

    def _why_no_part(self, scope: dict[str, Any]) -> Failure:
        names = self._skeleton.to_write
        own = [scope[name]._failure for name in names if name in scope]
        absent = (
            f"the file does not define {' or '.join(names[:3])}: "
            "start from the lab's skeleton and keep its names"
        )
        first: Failure = [*own, *self._failures, Failure("error", absent)][0]
        return first

    def _advisories(self, failures: list[Failure]) -> list[str]:
        notes = list(dict.fromkeys(advisories.for_failed_line(f, self._code) for f in failures))
        # Trying things out between the definitions is what a notebook is for.
        lines = [s.node.lineno for s in self.scratch_code]
        lines = [line for line in lines if not self._code.locate(line)[0].cell]
        if lines and SCRATCH_CODE not in self._concessions:
            notes.insert(0, advisories.for_scratch_code(min(lines), self._code))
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
