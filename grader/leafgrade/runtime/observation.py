"""Turns what a probe returns into plain data: numbers, strings, lists and dicts."""

from __future__ import annotations

import numbers
from typing import Any

import numpy as np

from leafgrade.runtime.large_integers import LARGE, integer_as_text


def plain(value: Any) -> Any:
    """A copy of `value` with no behaviour of its own, so no `__eq__` can sway a comparison."""
    if type(value) is np.ndarray and value.dtype.char in "dlqfi?":
        return value.tolist()
    if isinstance(value, dict):
        return {
            key if type(key) is str else str(plain(key)): plain(item) for key, item in value.items()
        }
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    if isinstance(value, (np.ndarray, np.str_, np.bool_)):
        return plain(np.asarray(value).tolist())
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, numbers.Integral):
        return int(value) if abs(int(value)) < LARGE else integer_as_text(int(value))
    if isinstance(value, numbers.Real):
        return float(value)
    if isinstance(value, str):
        return value.encode("utf-8", "replace").decode()
    if isinstance(value, (set, frozenset)):
        return sorted((plain(item) for item in value), key=repr)
    package = str(type(value).__module__).partition(".")[0]
    if package == "pandas" and hasattr(value, "columns"):
        return plain(value.to_dict("list"))
    if package in ("pandas", "torch") and hasattr(value, "tolist"):
        return plain(value.tolist())
    return f"<{type(value).__name__} object>"
