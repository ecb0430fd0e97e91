"""Linux's calls that Python does not wrap. No package can, as a TA's Python has none of ours."""

from __future__ import annotations

import ctypes
import os
from typing import Any

PR_SET_NO_NEW_PRIVS = 38

_libc = ctypes.CDLL(None, use_errno=True)
_prctl, _syscall = _libc.prctl, _libc.syscall


def prctl(*arguments: int | bytes) -> int:
    return _call(_prctl, [*arguments, 0, 0, 0][:5])


def syscall(*arguments: int | bytes) -> int:
    return _call(_syscall, list(arguments))


def _call(function: Any, arguments: list[int | bytes]) -> int:
    result: int = function(*(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
