"""The one rule that says whether an observation is right, and the words for when it is not."""

from __future__ import annotations

import math
import reprlib
import sys
from typing import Any, NamedTuple

import numpy as np

from leafgrade.runtime.calls import has_wrong_type
from leafgrade.runtime.large_integers import in_decimals, restored

LONGEST_VALUE = 800  # characters shown
MOST_NUMBERS = 64


class Tolerance(NamedTuple):
    """A number is right if it is within either."""

    absolute: float
    relative: float = 0  # as a share of the right number, if that is a float


def agrees(got: Any, expected: Any, tolerance: Tolerance) -> bool:
    """Same structure and shape, and every number within `tolerance`. NaN agrees with nothing."""
    if got == expected:
        return True
    kind = type(expected)
    if kind is list:
        if type(got) is not list or len(got) != len(expected):
            return False
        for mine, right in zip(got, expected):  # noqa: SIM110 (twice as fast as all())
            if not agrees(mine, right, tolerance):
                return False
        return True
    if kind is dict:
        return (
            type(got) is dict
            and got.keys() == expected.keys()
            and all(agrees(got[key], right, tolerance) for key, right in expected.items())
        )
    if kind not in (int, float) or type(got) not in (int, float):
        return {kind, type(got)} <= {str, int, float} and _large_agree(got, expected, tolerance)
    error: float = abs(got - expected)
    return error <= tolerance.absolute or (
        kind is float and error <= tolerance.relative * abs(expected) < math.inf
    )


def _large_agree(got: Any, expected: Any, tolerance: Tolerance) -> bool:
    """Where either may be the text of a large integer. One that is expected must be exact."""
    got, expected = restored(got), restored(expected)
    if type(got) is int and type(expected) is float and abs(got) <= sys.float_info.max:
        return agrees(float(got), expected, tolerance)
    return bool(got == expected)


def differences(got: Any, expected: Any, tolerance: Tolerance) -> list[tuple[str, str, str]]:
    """The name, expected text and actual text of each part that is wrong."""
    if type(got) is dict and type(expected) is dict and got.keys() == expected.keys():
        parts = [(name, right, got[name]) for name, right in expected.items()]
    else:
        parts = [("result", expected, got)]
    return [
        _difference(*part, tolerance) for part in parts if not agrees(part[2], part[1], tolerance)
    ]


def _difference(name: str, right: Any, mine: Any, tolerance: Tolerance) -> tuple[str, str, str]:
    """An array is narrowed to its first wrong slice if it is too large, or would look right."""
    is_array = None not in (_shape(right), _shape(mine)) and not _is_short_list_of_ints(right)
    if is_array and _shape(right) != _shape(mine):
        return name, _shape_first(right), _shape_first(mine)
    texts = shown(right), shown(mine)
    look_alike = texts[0] == texts[1]
    is_large = np.prod(_shape(right) or ()) > MOST_NUMBERS
    if (is_large or look_alike) and type(mine) is type(right) is list and len(mine) == len(right):
        index = next(i for i in range(len(right)) if not agrees(mine[i], right[i], tolerance))
        return _difference(f"{name}[{index}]", right[index], mine[index], tolerance)
    if look_alike and type(right) is float:
        return name, repr(right), repr(mine)
    return (name, *texts)


def _is_short_list_of_ints(value: Any) -> bool:
    """Such as a path, which nobody thinks of as an array."""
    return type(value) is list and len(value) <= MOST_NUMBERS and {*map(type, value)} <= {int}


def _shape_first(value: Any) -> str:
    shape, text = _shape(value), shown(value)
    if 0 in (shape or ()):
        return text  # as a list, an empty array has lost the rest of its shape
    return f"shape {shape}\n{text.partition('  shape')[0]}"


def _shape(value: Any, depth: int = 8) -> tuple[int, ...] | None:
    """None unless it is a regular array of numbers, and so safe to hand to numpy."""
    if type(value) is not list or not depth:
        return () if type(value) in (int, float) else None
    inner = {_shape(item, depth - 1) for item in value} or {()}
    shape = inner.pop()
    return None if inner or shape is None else (len(value), *shape)


def shown(value: Any) -> str:
    """Short text for an observed value, with a matrix laid out in rows."""
    if has_wrong_type(value):
        return str(value[:LONGEST_VALUE].strip("<>"))
    if _shape(value) is None:
        brief = reprlib.Repr()
        brief.maxlist = brief.maxdict = 20
        brief.maxlevel, brief.maxstring = 3, 200
        return in_decimals(brief.repr(value))[:LONGEST_VALUE]
    array = np.array(value, dtype=float)
    if array.ndim == 0:
        return f"{value:.6g}"
    if array.ndim == 2 and 0 < array.size <= MOST_NUMBERS:
        cells = [[f"{number + 0:.6g}" for number in row] for row in value]
        width = max(len(cell) for row in cells for cell in row)
        rows = ("[" + ", ".join(cell.rjust(width) for cell in row) + "]" for row in cells)
        return "[" + ",\n ".join(rows) + "]"
    if _is_short_list_of_ints(value):
        return str(value)
    # Rounding errors are best shown as 0, unless all the numbers are tiny.
    has_large = not array.size or not np.abs(array).max() < 1e-3
    text = np.array2string(
        array, precision=4, suppress_small=has_large, separator=", ", threshold=MOST_NUMBERS
    )
    return f"{text[:LONGEST_VALUE]}  shape {array.shape}" if array.size else "an empty array"
