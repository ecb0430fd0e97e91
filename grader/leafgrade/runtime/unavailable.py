"""Stands in for a name that a failed import or statement should have set."""

from __future__ import annotations

import inspect
import sys
from typing import Any, NoReturn

from leafgrade.runtime.failures import CannotRun, Failure

USES = """
    add sub mul truediv floordiv mod pow matmul radd rsub rmul rtruediv rfloordiv rmod rpow rmatmul
    neg abs bool float int index lt le gt ge len iter contains setitem enter exit instancecheck
"""


class Unavailable:
    """Reports the failure when it is used, so that only the cases that need it are lost."""

    def __init__(self, failure: Failure) -> None:
        self._failure = failure

    def __getattr__(self, name: str) -> Unavailable:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __getitem__(self, _: object) -> Unavailable:
        return self

    def __call__(self, *_: Any, **__: Any) -> Unavailable:
        """Outside a function, as in a decorator, the result is unavailable in its turn."""
        if sys._getframe(1).f_code.co_flags & inspect.CO_OPTIMIZED:
            self._fail()
        return self

    def _fail(self, *_: object) -> NoReturn:
        raise CannotRun(self._failure)


for _use in USES.split():
    setattr(Unavailable, f"__{_use}__", Unavailable._fail)
