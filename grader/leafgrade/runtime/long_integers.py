"""Lends 64-bit integers where numpy's default has 32 bits, as in the wasm sandbox."""

from __future__ import annotations

import functools
from typing import Any, Callable

import numpy as np

MAKE_ARRAYS = ("array", "asarray", "arange", "full")


class LongInt:
    """One of these stands for `int` in student code. It is int64 to numpy, and else the same."""

    __numpy_dtype__ = np.dtype(np.int64)

    def __call__(self, *arguments: Any, **options: Any) -> int:
        return int(*arguments, **options)

    def __instancecheck__(self, thing: object) -> bool:
        return isinstance(thing, int)

    def __eq__(self, other: object) -> bool:
        return other is self or other is int or NotImplemented

    def __hash__(self) -> int:
        return hash(int)

    def __or__(self, other: Any) -> Any:
        return int | other

    def __ror__(self, other: Any) -> Any:
        return other | int


def lend_long_integers() -> None:
    vars(np)["int_"] = np.int64
    vars(np).update({name: _lengthening(getattr(np, name)) for name in MAKE_ARRAYS})


def _lengthening(make: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(make)
    def made(*arguments: Any, **options: Any) -> Any:
        array = make(*arguments, **options)
        return array.astype(np.int64) if array.dtype == np.int32 else array

    return made
