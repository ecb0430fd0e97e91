"""Points by a measure, such as accuracy."""

from __future__ import annotations

import math
from typing import Any, NamedTuple, Sequence

DIGITS = 4  # significant ones; the figure that is shown is the one that counts


def accuracy(got: Any, expected: Any) -> float:
    """The share of the labels that are right."""
    if type(got) is not list or len(got) != len(expected):
        raise ValueError("one label is needed for each row")
    if any(isinstance(mine, list) != isinstance(right, list) for mine, right in zip(got, expected)):
        raise ValueError("the labels have another shape")
    return float(sum(mine == right for mine, right in zip(got, expected)) / len(expected))


class Measure(NamedTuple):
    name: str  # of its function
    steps: Sequence[Sequence[float]]  # each a figure and its share of the points; the best first
    lower_is_better: bool

    @property
    def title(self) -> str:
        return self.name.replace("_", " ")

    def figure(self, of_cases: Sequence[float | None]) -> float | None:
        """The mean. None unless every case gave a figure."""
        known = [figure for figure in of_cases if figure is not None]
        mean = sum(known) / len(known) if known and len(known) == len(of_cases) else math.nan
        return float(f"{mean:.{DIGITS}g}") if math.isfinite(mean) else None

    def share(self, figure: float | None) -> float:
        for step, share in self.steps:
            if figure is not None and (figure <= step if self.lower_is_better else figure >= step):
                return share
        return 0

    def goal(self, step: int = 0) -> str:
        """Such as "at least 0.9"."""
        return f"at {'most' if self.lower_is_better else 'least'} {self.steps[step][0]:g}"
