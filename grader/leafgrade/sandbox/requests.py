"""Packs what the grader asks of a child, so that any Python and any numpy can read it.

Requests come from the trusted side, so they are pickles: of plain data only, in a format that
has not changed since Python 3.4, with arrays as calls of numpy's public constructors.
"""

import copy
import io
import operator
import pickle
from collections.abc import Iterable
from typing import Any

import numpy as np

from leafgrade.runtime.calls import Call

Request = bytes | tuple[Any, ...]  # a batch, or a `Trial`


class _PlainPickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, np.ndarray):
            if value.dtype.hasobject:
                return np.array, (value.tolist(), "object")
            return np.ndarray, (value.shape, value.dtype, bytearray(value.tobytes()))
        if isinstance(value, np.dtype):
            return np.dtype, (value.str,)
        if isinstance(value, np.generic):
            return operator.getitem, (np.array(value), ())
        return NotImplemented


def packed(request: object) -> bytes:
    data = io.BytesIO()
    _PlainPickler(data, protocol=4).dump(request)
    return data.getvalue()


def batch(cases: Iterable[tuple[Call, dict[str, Any]]], graded: bool = False) -> bytes:
    """Packed once for many children. A graded batch ends at a crash."""
    # Copied, so that code which changes a list cannot spoil the next case that has the same one.
    return packed(([(tuple(call), copy.deepcopy(inputs)) for call, inputs in cases], graded))
