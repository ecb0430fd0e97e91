"""The one rule that says whether an observation is right, and the words for when it is not."""

from __future__ import annotations

import reprlib
from types import ModuleType
from typing import Any, Callable

import numpy as np

LONGEST_VALUE = 800  # characters shown
MOST_NUMBERS = 64


def agrees(got: Any, expected: Any, tolerance: float) -> bool:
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
    return kind in (int, float) and type(got) in (int, float) and abs(got - expected) <= tolerance


def judge_of(probes: ModuleType, probe: str) -> Callable[..., str | None] | None:
    """The function that judges a probe for which no single value is right, if it has one."""
    return getattr(probes, f"judge_{probe}", None)


def complaint(judge: Callable[..., str | None], got: Any, inputs: dict[str, Any]) -> str | None:
    """What `judge` wanted instead of `got`, or None if it is content."""
    try:
        return judge(got, **inputs)
    except Exception:  # `got` can be any data at all, and a judge need not foresee that
        return "values of the kind and shape that the handout describes"


def differences(got: Any, expected: Any, tolerance: float) -> list[tuple[str, str, str]]:
    """The name, expected text and actual text of each part that is wrong."""
    if type(got) is dict and type(expected) is dict and got.keys() == expected.keys():
        parts = [(name, right, got[name]) for name, right in expected.items()]
    else:
        parts = [("result", expected, got)]
    return [
        _difference(*part, tolerance) for part in parts if not agrees(part[2], part[1], tolerance)
    ]


def _difference(name: str, right: Any, mine: Any, tolerance: float) -> tuple[str, str, str]:
    """An array that is too large to show whole is narrowed to its first wrong slice."""
    if None not in (_shape(right), _shape(mine)) and _shape(right) != _shape(mine):
        return name, _shape_first(right), _shape_first(mine)
    if (
        np.prod(_shape(right) or ()) > MOST_NUMBERS
        and type(mine) is list
        and len(mine) == len(right)
    ):
        index = next(i for i in range(len(right)) if not agrees(mine[i], right[i], tolerance))
        return _difference(f"{name}[{index}]", right[index], mine[index], tolerance)
    return name, shown(right), shown(mine)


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
    if _shape(value) is None:
        brief = reprlib.Repr()
        brief.maxlist = brief.maxdict = 20
        brief.maxlevel, brief.maxstring = 3, 200
        return brief.repr(value)[:LONGEST_VALUE]
    array = np.array(value, dtype=float)
    if array.ndim == 0:
        return f"{value:.6g}"
    if array.ndim == 2 and 0 < array.size <= MOST_NUMBERS:
        cells = [[f"{number + 0:.6g}" for number in row] for row in value]
        width = max(len(cell) for row in cells for cell in row)
        rows = ("[" + ", ".join(cell.rjust(width) for cell in row) + "]" for row in cells)
        return "[" + ",\n ".join(rows) + "]"
    if array.ndim == 1 and 0 < len(value) <= MOST_NUMBERS and {*map(type, value)} == {int}:
        return str(value)
    text = np.array2string(
        array, precision=4, suppress_small=True, separator=", ", threshold=MOST_NUMBERS
    )
    return f"{text[:LONGEST_VALUE]}  shape {array.shape}" if array.size else "an empty array"
