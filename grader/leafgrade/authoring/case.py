"""A probe and its inputs."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from leafgrade.runtime.display import literal


class Case:
    """`Case(probe, x=1)` stands for the call `probe(student, x=1)`."""

    def __init__(self, probe: Callable[..., Any], /, **inputs: Any) -> None:
        self.probe = probe.__name__
        self.inputs = inputs

    @cached_property
    def inputs_text(self) -> str:
        return literal(self.inputs)

    @property
    def identity(self) -> tuple[str, str]:
        return self.probe, self.inputs_text

    @property
    def size(self) -> int:
        return len(self.inputs_text)
