"""Lends back the plain aliases of numpy 1.21, which many students still run."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

_BUILTIN_ALIASES = {
    "bool": bool,
    "complex": complex,
    "float": float,
    "int": int,
    "long": int,
    "object": object,
    "str": str,
    "unicode": str,
    "math": math,
    "NINF": -math.inf,
}
_RENAMED = {
    "NaN": "nan",
    "NAN": "nan",
    "Inf": "inf",
    "Infinity": "inf",
    "infty": "inf",
    "PINF": "inf",
    "float_": "float64",
    "complex_": "complex128",
    "string_": "bytes_",
    "unicode_": "str_",
    "int0": "intp",
    "bool8": "bool_",
    "product": "prod",
    "cumproduct": "cumprod",
    "alltrue": "all",
    "sometrue": "any",
    "round_": "round",
    "mat": "asmatrix",
    "row_stack": "vstack",
}

old_names_used: set[str] = set()


def lend_old_names() -> None:
    """From now on `np.float` and its kin work, and each use is noted in `old_names_used`."""
    numpy_lookup = np.__dict__["__getattr__"]

    def lookup(name: str) -> Any:
        if name not in _BUILTIN_ALIASES and name not in _RENAMED and name != "asfarray":
            return numpy_lookup(name)
        old_names_used.add(f"np.{name}")
        if name == "asfarray":
            return lambda values, dtype=float: np.asarray(values, dtype=dtype)
        return _BUILTIN_ALIASES.get(name) or getattr(np, _RENAMED[name])

    np.__dict__["__getattr__"] = lookup
