"""A student's own files from earlier labs, showing only what the course's copies have."""

from __future__ import annotations

import functools
import os
import re
import sys
from types import FunctionType, ModuleType
from typing import Any, Callable

from leafgrade.runtime.failures import STUDENT_FILE, CannotRun, Failure
from leafgrade.runtime.loading import Loader, Skeleton
from leafgrade.runtime.second_tries import Concessions
from leafgrade.runtime.student_code import StudentCode
from leafgrade.sample_test.arguments import UsageError, read_solution

ATTRIBUTE = re.compile(
    rb"(?m)^[ \t]+def (\w+)|\.(\w+) *(?::[^=\n]+)?=(?!=)|^(?:    |\t)(\w+) *[:=]"
)


def attributes_defined(source: bytes) -> set[str]:
    """The methods, and the attributes that are set anywhere."""
    return {b"".join(names).decode() for names in ATTRIBUTE.findall(source)}


class EarlierLabs:
    """Grading uses the course's copies, so the import rule does not hold inside these files."""

    def __init__(
        self, folder: str, labs: dict[str, Any], submission: bytes, concessions: Concessions
    ) -> None:
        """`labs` holds each one's `skeleton`, and the `attributes` that its classes define."""
        self._labs = labs
        if labs:
            sys.path.append(folder)  # for their own helper modules
        self._files: dict[str, Loader] = {}
        self._added: dict[str, set[str]] = {}
        for name, lab in labs.items():
            try:
                code = StudentCode.of(read_solution(os.path.join(folder, f"{name}.py")))
                skeleton = Skeleton(*lab["skeleton"])
                self._files[name] = Loader(code, skeleton, None, concessions, name)
            except (OSError, CannotRun) as error:
                raise UsageError(
                    f"This lab builds on {name} ({error}).\n"
                    f"Put your solution to that lab beside this file, named {name}.py."
                ) from None
            known = attributes_defined(submission).union(lab["attributes"], dir(object))
            self._added[name] = attributes_defined(code.text) - known
        self.have_scratch_code = any(file.scratch_code for file in self._files.values())

    def load(self) -> dict[str, ModuleType]:
        whole: dict[str, ModuleType] = {}
        shown = {}
        for name, file in self._files.items():
            try:
                whole[name] = file.load(whole)
            except CannotRun as error:
                raise CannotRun(
                    Failure("error", f"Your {name}.py does not load: {error}")
                ) from None
            shown[name] = ModuleType(name)
            for part in set(vars(whole[name])).intersection(
                Skeleton(*self._labs[name]["skeleton"]).names
            ):
                value = vars(shown[name])[part] = vars(whole[name])[part]
                if isinstance(value, type) and value.__module__ == name and self._added[name]:
                    _hide(value, self._added[name], name)
        return shown


def _hide(owner: type, added: set[str], lab: str) -> None:
    """The earlier file can still use what it added to the class, but the new one cannot."""

    def refuse(attribute: str) -> None:
        if sys._getframe(2).f_code.co_filename == STUDENT_FILE:
            raise AttributeError(
                f"{owner.__name__}.{attribute} is in your own {lab}.py, "
                "but not in the course's, which grading uses"
            )

    def get_attribute(self: object, attribute: str) -> Any:
        if attribute in added:
            refuse(attribute)
        return object.__getattribute__(self, attribute)

    def checked(name: str, method: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(method)
        def call(*arguments: Any, **options: Any) -> Any:
            refuse(name)
            return method(*arguments, **options)

        return call

    owner.__getattribute__ = get_attribute  # type: ignore[method-assign, assignment]
    for name, method in list(vars(owner).items()):
        # Operators such as `tensor[0]` do not go through `__getattribute__`.
        is_operator = name.startswith("__") and name != "__getattr__"
        if name in added and is_operator and isinstance(method, FunctionType):
            setattr(owner, name, checked(name, method))
