"""Python's and numpy's ways to choose the best, but with ties broken in another way.

It is sent into the sandbox as a helper module of the reference.
"""

from __future__ import annotations

import heapq
import math
from types import ModuleType
from typing import Any, Callable

import numpy as np

DIGITS = 9  # numbers that agree in these differ only by rounding


class Chooser:
    """If it `takes_last`, the last of equals wins. If not, only rounding errors are ignored."""

    def __init__(self, takes_last: bool) -> None:
        self._takes_last = takes_last
        self._step = -1 if takes_last else 1

    def call(self, name: str, owner: Any, *arguments: Any, **options: Any) -> Any:
        """`np.argmax(a)` and `a.argmax()` both end at `self.argmax(a)`."""
        own = [] if owner is None or isinstance(owner, ModuleType) else [owner]
        return getattr(self, name)(*own, *arguments, **options)

    def improves(self, outcome: bool, if_equal: bool, one: Any, other: Any) -> bool:
        """For a comparison that decides whether to keep a new best."""
        if self._rounded(one) != self._rounded(other) or one in (math.inf, -math.inf):
            return outcome
        return not if_equal if self._takes_last else if_equal

    def min(self, *items: Any, **options: Any) -> Any:
        return self._choose(min, items if items[1:] else items[0], **options)

    def max(self, *items: Any, **options: Any) -> Any:
        return self._choose(max, items if items[1:] else items[0], **options)

    def sorted(self, items: Any, **options: Any) -> Any:
        return self._choose(sorted, items, **options)

    def sort(self, items: list[Any], key: Any = None, reverse: bool = False) -> None:
        if not isinstance(items, list):
            raise TypeError("equal numbers in an array cannot be told apart")
        items[:] = items[:: self._step]
        items.sort(key=self._ranking(key), reverse=reverse)

    def most_common(self, counts: Any, limit: int | None = None) -> Any:
        return type(counts)(dict(list(counts.items())[:: self._step])).most_common(limit)

    def index(self, items: Any, best: Any) -> int:
        equals = [n for n, item in enumerate(items) if self._rounded(item) == self._rounded(best)]
        return equals[:: self._step][0]

    def heappop(self, heap: list[Any]) -> Any:
        heap.sort()
        best = self.min(heap)
        del heap[next(place for place, item in enumerate(heap) if item is best)]
        heapq.heapify(heap)
        return best

    def argmin(self, array: Any, axis: int | None = None) -> Any:
        return self._places(np.argmin, array, axis)

    def argmax(self, array: Any, axis: int | None = None) -> Any:
        return self._places(np.argmax, array, axis)

    def argsort(self, array: Any, axis: int = -1, **_: Any) -> Any:
        return self._places(lambda a, axis: np.argsort(a, axis, kind="stable"), array, axis)

    def idxmin(self, series: Any) -> Any:
        return series.index[self.argmin(series)]

    def idxmax(self, series: Any) -> Any:
        return series.index[self.argmax(series)]

    def _choose(self, choose: Callable[..., Any], items: Any, key: Any = None, **rest: Any) -> Any:
        return choose(list(items)[:: self._step], key=self._ranking(key), **rest)

    def _places(self, choose: Callable[..., Any], array: Any, axis: int | None) -> Any:
        rounded = np.vectorize(self._rounded)(np.asarray(array))
        if not self._takes_last:
            return choose(rounded, axis)
        size = rounded.size if axis is None else rounded.shape[axis]
        return size - 1 - choose(np.flip(rounded, axis), axis)

    def _ranking(self, key: Any) -> Callable[[Any], Any]:
        return lambda item: self._rounded(key(item) if key else item)

    def _rounded(self, rank: Any) -> Any:
        if isinstance(rank, (tuple, list)):
            # In (cost, node), all after the first part is there to break ties.
            return [self._rounded(part) for part in (rank[:1] if self._takes_last else rank)]
        return float(f"{rank:.{DIGITS}g}") if isinstance(rank, float) else rank


last_of_equals = Chooser(takes_last=True)
without_rounding = Chooser(takes_last=False)
