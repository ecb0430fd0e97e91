"""Says whether what one case gave is right: by a measure, by a judge, or else by comparing."""

from __future__ import annotations

import functools
import inspect
import pickle
from types import ModuleType
from typing import Any, Callable

from leafgrade.runtime import measures
from leafgrade.runtime.calls import has_wrong_type
from leafgrade.runtime.comparison import Tolerance, agrees, differences, shown
from leafgrade.runtime.large_integers import restored
from leafgrade.runtime.measures import Measure

_signature = functools.lru_cache(maxsize=None)(inspect.signature)  # it is slow to work out


class Marking:
    def __init__(
        self,
        probes: ModuleType,
        probe: str,
        inputs: dict[str, Any],
        tolerance: Tolerance,
        measure: Measure | None,
    ) -> None:
        self._inputs, self._tolerance, self._measure = inputs, tolerance, measure
        self._function: Callable[..., Any] | None = getattr(probes, f"judge_{probe}", None)
        if measure:
            self._function = getattr(probes, measure.name, measures.accuracy)

    @property
    def compares(self) -> bool:
        """Only one value is right."""
        return not self._function

    @property
    def needs_expected(self) -> bool:
        return not self._function or "expected" in _signature(self._function).parameters

    def is_right(self, got: Any, expected: Any) -> bool:
        if not self._function:
            return agrees(got, expected, self._tolerance)
        return not self.differences(got, expected)

    def differences(self, got: Any, expected: Any) -> list[tuple[str, str, str]]:
        """The name, expected text and actual text of each part that is wrong."""
        if not self._function:
            return differences(got, expected, self._tolerance)
        if not self._measure:
            wanted = self._complaint(got, expected)
            return [] if wanted is None else [("result", wanted, shown(got))]
        figure = self._measure.figure([self.figure(got, expected)])
        if figure is None:
            return [("result", self._what_is_due(expected), shown(got))]
        is_full = self._measure.share(figure) == 1
        return [] if is_full else [(self._measure.title, self._measure.goal(), f"{figure:g}")]

    def figure(self, got: Any, expected: Any) -> float | None:
        try:
            return float(self.apply(got, expected))
        except Exception:  # `got` can be any data at all, and a lab need not foresee that
            return None

    def apply(self, got: Any, expected: Any) -> Any:
        """What the judge or the measure says. It gets those of the inputs that it has names for."""
        assert self._function
        if has_wrong_type(got):
            raise TypeError(shown(got))
        _, *parameters = _signature(self._function).parameters.values()
        known = {"expected": restored(expected), **self._inputs}
        wanted = {p.name: known[p.name] for p in parameters if p.name in known}
        absent = [p.name for p in parameters if p.name not in known and _is_required(p)]
        if absent:
            names = ", ".join(known)
            raise TypeError(
                f"{self._function.__name__} takes {absent[0]}, but can take only {names}"
            )
        if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
            wanted.update(self._inputs)
        # A copy, as the same inputs serve for the next student.
        return self._function(restored(got), **pickle.loads(pickle.dumps(wanted)))

    def _what_is_due(self, expected: Any) -> str:
        if self.needs_expected:
            return f"a result of this kind and length: {shown(expected)}"
        return "values of the kind and shape that the handout describes"

    def _complaint(self, got: Any, expected: Any) -> str | None:
        try:
            wanted = self.apply(got, expected)
        except Exception:
            return self._what_is_due(expected)
        return None if wanted is None else str(wanted)


def _is_required(parameter: inspect.Parameter) -> bool:
    is_starred = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    return parameter.default is parameter.empty and not is_starred
