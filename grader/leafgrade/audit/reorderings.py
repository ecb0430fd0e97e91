"""Ways to give a case's inputs in another order."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

Inputs = dict[str, Any]


def reorderings(inputs: Inputs) -> Iterator[tuple[str, Inputs]]:
    """Each in words, with the inputs that it gives."""
    lists = [name for name, value in inputs.items() if _length(value) > 1]
    for name in lists:
        yield f"{name} reversed", _changed(inputs, [name], _reversed)
        yield f"each item of {name} reversed", _changed(inputs, [name], _items_reversed)
    # Rows and their labels must stay together.
    for length in {_length(inputs[name]) for name in lists}:
        together = [name for name in lists if _length(inputs[name]) == length]
        if together[1:]:
            yield f"{' and '.join(together)} reversed", _changed(inputs, together, _reversed)


def _changed(inputs: Inputs, names: list[str], change: Callable[[Any], Any]) -> Inputs:
    return inputs | {name: change(inputs[name]) for name in names}


def _length(value: Any) -> int:
    if isinstance(value, np.ndarray):
        return len(value) if value.ndim else 0
    return len(value) if isinstance(value, list | tuple | dict) else 0


def _reversed(value: Any) -> Any:
    if isinstance(value, dict):
        return dict(reversed(value.items()))
    return value[::-1] if _length(value) else value


def _items_reversed(value: Any) -> Any:
    """Such as a table's columns, or each node's neighbours."""
    if isinstance(value, dict):
        return {key: _reversed(item) for key, item in value.items()}
    if isinstance(value, np.ndarray):
        return value[:, ::-1] if value.ndim > 1 else value
    return type(value)(map(_reversed, value))
