"""What a file did on the example cases: the ground for naming its mistakes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from leafgrade.model import Crash
from leafgrade.runtime.comparison import Tolerance, agrees

T = TypeVar("T")


@dataclass(slots=True)
class Outcome:
    """One case on one file. If it never ran, it neither passed nor failed."""

    inputs: dict[str, Any]
    expected: Any
    got: Any = None
    crash: Crash | None = None
    passed: bool = False
    failed: bool = False


class Evidence:
    """`evidence["name"]` is the outcome of the example with that name."""

    def __init__(
        self, outcomes: Mapping[str, Outcome], graded: list[str], tolerance: Tolerance
    ) -> None:
        self._outcomes = outcomes
        self._tolerance = tolerance
        self._conclusions: dict[object, Any] = {}
        self.failures = [name for name in graded if outcomes[name].failed]  # smallest first
        self.crashes = {name: crash for name in self.failures if (crash := outcomes[name].crash)}

    def __getitem__(self, name: str) -> Outcome:
        return self._outcomes[name]

    def same(self, got: Any, expected: Any) -> bool:
        """The marking rule. Nothing is the same as a missing value."""
        return expected is not None and agrees(got, expected, self._tolerance)

    def once(self, conclude: Callable[["Evidence"], T]) -> T:
        """`conclude(evidence)`, worked out once however many signs ask."""
        if conclude not in self._conclusions:
            self._conclusions[conclude] = conclude(self)
        conclusion: T = self._conclusions[conclude]
        return conclusion
