"""The import rule: numpy, the standard library and whatever else the lab allows."""

from __future__ import annotations

import os
import sys
from importlib.machinery import PathFinder
from types import ModuleType
from typing import Any, Callable, Sequence

import numpy as np

from leafgrade.selfcheck.old_numpy import old_names_used

STANDARD_FOLDERS = [
    os.path.dirname(os.__file__),
    os.path.join(os.path.dirname(os.__file__), "lib-dynload"),
    os.path.join(sys.base_exec_prefix, "DLLs"),
]


class _Unused:
    def __getattr__(self, _: str) -> _Unused:
        return self


def import_guard(allowed: Sequence[str], idle_lines: Callable[[], set[int]]) -> Callable[..., Any]:
    """An `__import__` for the student's file, so that at home it fails just as in grading."""

    def guarded(
        name: str, scope: Any = None, local: Any = None, wanted: Any = (), level: int = 0
    ) -> Any:
        try:
            return checked(name, wanted, level)
        except ImportError:
            if sys._getframe(1).f_lineno in idle_lines():
                return _Unused()
            raise

    def checked(name: str, wanted: Any, level: int) -> ModuleType:
        package = name.partition(".")[0]
        if level or not (package in sys.modules or package in allowed or _is_standard(package)):
            others = "".join(f"{other}, " for other in allowed)
            raise ImportError(
                f"importing {package or 'a file'} is not allowed: "
                f"use only {others}numpy and the standard library"
            )
        try:
            return __import__(name, fromlist=wanted)
        except ImportError:
            if package != "numpy" or not wanted:
                raise
            # Editors import public functions from inner modules that newer numpy has hidden.
            old_names_used.add(name[:80])
            return np

    return guarded


def _is_standard(package: str) -> bool:
    return package in sys.builtin_module_names or bool(
        PathFinder.find_spec(package, STANDARD_FOLDERS)
    )
