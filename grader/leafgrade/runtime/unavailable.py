"""Stands in for a name that a failed import or statement should have set."""

from __future__ import annotations

import inspect
import sys
from types import FrameType
from typing import Any, NoReturn

from leafgrade.runtime.failures import CannotRun, Failure

USES = """
    add sub mul truediv floordiv mod pow matmul radd rsub rmul rtruediv rfloordiv rmod rpow rmatmul
    neg abs bool float int index eq ne lt le gt ge len iter contains setitem enter exit
    instancecheck array
"""


class Unavailable:
    """Reports the failure when it is used, so that only the cases that need it are lost."""

    def __init__(self, failure: Failure, import_line: int | None = None) -> None:
        self._failure = failure
        self._import_line = import_line

    def __getattr__(self, name: str) -> Unavailable:
        if name.startswith("__"):
            raise AttributeError(name)
        # `import a.b as c` reads an attribute, and that is not yet a use.
        caller = sys._getframe(1)
        return self if caller.f_lineno == self._import_line else self._outside_functions(caller)

    def __getitem__(self, _: object) -> Unavailable:
        return self._outside_functions(sys._getframe(1))

    def __call__(self, *_: Any, **__: Any) -> Unavailable:
        return self._outside_functions(sys._getframe(1))

    def _outside_functions(self, caller: FrameType) -> Unavailable:
        """There, as in a decorator, what is made of it is unavailable in its turn."""
        if caller.f_code.co_flags & inspect.CO_OPTIMIZED:
            self._fail()
        return self

    def _fail(self, *_: object, **__: object) -> NoReturn:
        raise CannotRun(self._failure)


for _use in USES.split():
    setattr(Unavailable, f"__{_use}__", Unavailable._fail)
