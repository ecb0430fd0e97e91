"""A student's own helper modules: which files they are, and how they are imported."""

from __future__ import annotations

import os
import re
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Callable, Collection

from leafgrade.runtime.imports import is_standard
from leafgrade.runtime.student_code import module_name, modules_imported

MOST_HELPERS = 200
LARGEST_HELPER = 1_000_000  # bytes


def helpers_of(
    solution: bytes, files_of: Callable[[str], dict[str, bytes]], provided: Collection[str]
) -> dict[str, bytes]:
    """The files that a solution imports, and those that they import.

    `files_of` gives a module's file, or a package's files. What the course has `provided`, and the
    standard library, are never a student's to replace, and SampleTest.py is no helper.
    """
    helpers: dict[str, bytes] = {}
    unread, asked = [solution], {"numpy", *provided}
    while unread and len(helpers) < MOST_HELPERS:
        for name in sorted(modules_imported(unread.pop()) - asked):
            asked.add(name)
            if not is_standard(name) and not re.match(r"(?i)sample_?tests?\d*$", name):
                found = files_of(name)
                helpers.update(found)
                unread += found.values()
    return helpers


def helpers_beside(path: str, solution: bytes, provided: Collection[str]) -> dict[str, bytes]:
    """Those in the folder of the solution at `path`."""
    folder = os.path.dirname(os.path.abspath(path))

    def files_of(name: str) -> dict[str, bytes]:
        walk = os.walk(os.path.join(folder, name))
        paths = [os.path.join(root, file) for root, _, files in walk for file in files]
        found = {}
        for each in [os.path.join(folder, f"{name}.py"), *paths]:
            if each.endswith(".py") and os.path.isfile(each):
                with open(each, "rb") as file:
                    found[os.path.relpath(each, folder).replace(os.sep, "/")] = file.read(
                        LARGEST_HELPER
                    )
        return found

    return helpers_of(solution, files_of, provided)


class HelperFinder:
    """Lets Python's own import system find the helpers, so packages and cycles work as usual."""

    def __init__(self, files: Collection[str], run: Callable[[ModuleType], None]) -> None:
        modules = [module_name(file) for file in files]
        self._packages = {module_name(f) for f in files if f.endswith("/__init__.py")}
        self._packages |= {n.rsplit(".", up + 1)[0] for n in modules for up in range(n.count("."))}
        self.names = self._packages.union(modules)
        self._run = run

    def start_afresh(self) -> None:
        for name in self.names:
            sys.modules.pop(name, None)
        if self.names and self not in sys.meta_path:
            sys.meta_path.insert(0, self)

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        if name not in self.names:
            return None
        return ModuleSpec(name, self, is_package=name in self._packages)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        self._run(module)
