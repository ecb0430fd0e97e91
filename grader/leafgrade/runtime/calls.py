"""How a case reaches the student's code: through a probe, or by calling a plain function."""

from __future__ import annotations

import numbers
from types import ModuleType
from typing import Any, Mapping, NamedTuple, Sequence

import numpy as np

from leafgrade.runtime.observation import plain

WRONG_TYPE = "<wrong type: "
# numpy's numbers count as Python's, and a whole number serves as a float.
NUMBER_TYPES = {"int": numbers.Integral, "float": numbers.Real, "bool": (bool, np.bool_)}


class Call(NamedTuple):
    name: str  # of a probe, or of the student's function
    positional: int | None = None  # how many inputs that function takes by place; None for a probe
    returns: Sequence[str] = ()  # the required type, then that of its items, and so on


def observe(call: Call, student: ModuleType, probes: ModuleType, inputs: Mapping[str, Any]) -> Any:
    if call.positional is None:
        value = getattr(probes, call.name)(student, **inputs)
    else:
        by_place, by_name = arguments_of(call, inputs)
        value = getattr(student, call.name)(*by_place, **by_name)
    found = call.returns and _wrong_type(value, call.returns)
    return f"{WRONG_TYPE}{found}, not {' of '.join(call.returns)}>" if found else plain(value)


def arguments_of(call: Call, inputs: Mapping[str, Any]) -> tuple[list[Any], dict[str, Any]]:
    """By place where that can be, since a student may rename a parameter."""
    pairs = list(inputs.items())
    return [value for _, value in pairs[: call.positional]], dict(pairs[call.positional :])


def has_wrong_type(observed: Any) -> bool:
    return type(observed) is str and observed.startswith(WRONG_TYPE)


def _wrong_type(value: Any, required: Sequence[str]) -> str:
    """Such as "tuple" or "list of str". Empty if the type is right."""
    wanted, *of_items = required
    is_number = wanted in NUMBER_TYPES and isinstance(value, NUMBER_TYPES[wanted])  # type: ignore[arg-type]
    if not (is_number or any(base.__name__ == wanted for base in type(value).__mro__)):
        return type(value).__name__[:50]
    found = (
        next(filter(None, (_wrong_type(item, of_items) for item in value)), "") if of_items else ""
    )
    return found and f"{wanted} of {found}"
