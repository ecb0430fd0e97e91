"""The import rule: numpy, the standard library and whatever else the lab allows."""

from __future__ import annotations

import ast
import builtins
import functools
import os
import sys
import traceback
from importlib.machinery import PathFinder
from types import FrameType, ModuleType, SimpleNamespace
from typing import Any, Collection, Mapping, NamedTuple, Sequence

from leafgrade.runtime.failures import STUDENT_FILE, Failure, failure_of
from leafgrade.runtime.forbidden import Forbidden
from leafgrade.runtime.packages import import_packages
from leafgrade.runtime.unavailable import Unavailable

STANDARD_FOLDERS = [
    os.path.dirname(os.__file__),
    os.path.join(os.path.dirname(os.__file__), "lib-dynload"),
    os.path.join(sys.base_exec_prefix, "DLLs"),
]


class Allowed(NamedTuple):
    """What a lab lets a file use, beside numpy and the standard library."""

    packages: Sequence[str] = ()
    dependencies: Sequence[str] = ()  # the modules that pip installs with those
    forbidden: Sequence[str] = ()  # names


class ImportRule:
    def __init__(self, allowed: Allowed, earlier_labs: Sequence[str]) -> None:
        """Imports the lab's packages."""
        import_packages(allowed.packages)
        self._named = [*allowed.packages, *earlier_labs]
        self._allowed = {name.partition(".")[0] for name in [*allowed.dependencies, *self._named]}
        self._allowed |= {"numpy", "submission", "__main__"}  # pickle imports the file itself
        self.forbidden = Forbidden(
            name
            for name in allowed.forbidden
            if self.allows(name) or hasattr(builtins, name.partition(".")[0])
        )

    def allows(self, name: str) -> bool:
        package = name.partition(".")[0]
        return package in self._allowed or is_standard(package)

    def check(self, name: str) -> None:
        package = name.partition(".")[0]
        # A standard module that this Python lacks is missing, not forbidden.
        if not (self.allows(name) or package in getattr(sys, "stdlib_module_names", ())):
            others = "".join(f"{other}, " for other in self._named)
            raise ImportError(
                f"importing {package or 'a file'} is not allowed: "
                f"use only {others}numpy and the standard library, and files that you hand in"
            )


class Importer:
    """The `__import__` of student code. What it cannot import fails only where it is used."""

    def __init__(
        self,
        rule: ImportRule | None,
        program: ast.Module,
        loaded: Mapping[str, ModuleType],
        helpers: Collection[str],
    ) -> None:
        self.failures: list[Failure] = []
        self._rule = rule
        self._program = program
        self._loaded = loaded
        self._helpers = helpers

    def __call__(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Any = (),
        level: int = 0,
    ) -> Any:
        caller = sys._getframe(1)
        try:
            if level and (globals or {}).get("__package__"):  # inside a package of helpers
                return __import__(name, globals, locals, fromlist, level)
            module = self._import("." * level + name, fromlist)
        except ImportError as error:
            if self._is_inside_try(caller):
                raise
            unavailable = self._unavailable(error, caller)
            if fromlist:
                return SimpleNamespace(**dict.fromkeys(fromlist, unavailable), __all__=[])
            # `import numpy.nonesuch` still has to give numpy.
            package = name.partition(".")[0]
            return sys.modules["numpy"] if package == "numpy" else unavailable
        absent = [part for part in fromlist or () if part != "*" and not hasattr(module, part)]
        if not absent or self._is_inside_try(caller):
            return module
        parts = {part: getattr(module, part, None) for part in fromlist}
        for part in absent:
            missing = ImportError(f"cannot import name {part!r} from {name!r}")
            parts[part] = self._unavailable(missing, caller)
        return SimpleNamespace(**parts)

    def _import(self, name: str, fromlist: Any) -> ModuleType:
        if name in self._loaded:
            return self._loaded[name]
        # Compiled code imports through the function that called it, and only it passes a list.
        is_for_a_package = fromlist == [] and name in sys.modules
        if self._rule and name.partition(".")[0] not in self._helpers and not is_for_a_package:
            self._rule.check(name)
        if name.startswith("."):
            raise ImportError("a relative import needs a package")
        return __import__(name, fromlist=fromlist)

    def _unavailable(self, error: ImportError, caller: FrameType) -> Unavailable:
        failure = Failure("error", failure_of(error).message, caller.f_lineno)
        if caller.f_code.co_filename != STUDENT_FILE:
            failure = Failure("error", f"{failure.message}, in {caller.f_code.co_filename}")
        self.failures.append(failure)
        return Unavailable(failure, caller.f_lineno)

    def _is_inside_try(self, caller: FrameType) -> bool:
        """Then the file has its own plan for a failed import."""
        filename = caller.f_code.co_filename
        return any(
            frame.f_code.co_filename == filename and line in _lines_inside_try(self._program)
            for frame, line in traceback.walk_stack(caller)
        )


@functools.lru_cache(maxsize=None)
def is_standard(package: str) -> bool:
    return package in sys.builtin_module_names or bool(
        package and PathFinder.find_spec(package, STANDARD_FOLDERS)
    )


@functools.lru_cache(maxsize=None)
def _lines_inside_try(program: ast.Module) -> set[int]:
    lines: set[int] = set()
    for node in _statements_in(program):
        suppresses = isinstance(node, ast.With) and "suppress" in ast.dump(node.items[0])
        if suppresses or getattr(node, "handlers", None):
            for statement in node.body:  # type: ignore[attr-defined]
                lines.update(inner.lineno for inner in [statement, *_statements_in(statement)])
    return lines


def _statements_in(tree: ast.AST) -> list[ast.stmt]:
    """Much quicker than `ast.walk`, which also visits every expression."""
    found = []
    for field in ("body", "orelse", "finalbody", "handlers", "cases"):
        for node in getattr(tree, field, ()):
            found += [node] if isinstance(node, ast.stmt) else []
            found += _statements_in(node)
    return found
