"""A probe, or a plain function of the student's, and its inputs."""

import copy
from collections.abc import Callable
from functools import cached_property
from typing import Any

from leafgrade.runtime.calls import Call
from leafgrade.runtime.display import call_text, literal
from leafgrade.runtime.measures import Measure
from leafgrade.runtime.observation import plain

LONGEST_BRIEF = 400


class Case:
    """`Case("f", 1)` is the student's `f(1)`, and `Case(probe, x=1)` is `probe(student, x=1)`."""

    def __init__(self, probe: Callable[..., Any] | str, /, *arguments: Any, **inputs: Any) -> None:
        self.call = Call(probe, len(arguments)) if isinstance(probe, str) else Call(probe.__name__)
        if arguments and not isinstance(probe, str):
            raise TypeError("give a probe's inputs by name, as in Case(probe, x=1)")
        self.arguments = arguments  # the lab gives them their names when it is loaded
        self.inputs = inputs
        self.truth: Any = None
        self.measure: Measure | None = None  # its topic's

    def expecting(self, truth: Any) -> "Case":
        """In place of the reference's answer. The case is then secret, unless it is an example."""
        self.truth = plain(truth)
        return self

    def with_inputs(self, inputs: dict[str, Any]) -> "Case":
        other = copy.copy(self)
        other.inputs = inputs
        vars(other).pop("inputs_text", None)
        return other

    @property
    def probe(self) -> str:
        return self.call.name

    @cached_property
    def inputs_text(self) -> str:
        return literal(self.inputs)

    @property
    def brief(self) -> str:
        """The call, for messages to the author."""
        text = call_text(self.call, self.inputs)
        return text if len(text) <= LONGEST_BRIEF else f"{text[:LONGEST_BRIEF]}...)"

    @property
    def identity(self) -> tuple[str, str]:
        return self.probe, self.inputs_text

    @property
    def size(self) -> int:
        return len(self.inputs_text)
