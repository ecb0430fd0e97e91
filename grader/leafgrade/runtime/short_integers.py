"""Gives inputs numpy's default integer, where that has 32 bits, as in the wasm sandbox."""

from __future__ import annotations

from typing import Any

import numpy as np


def with_default_integers(value: Any) -> Any:
    """Then `x.dtype == int` holds for them, as it does at home."""
    if isinstance(value, np.ndarray) and value.dtype.kind == "i":
        shorter = value.astype(int)
        return shorter if np.array_equal(shorter, value) else value
    if isinstance(value, dict):
        return {key: with_default_integers(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return type(value)(map(with_default_integers, value))
    return value
