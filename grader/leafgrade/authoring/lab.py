"""A lab as its author declares it: topics, examples and known mistakes."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any, TypeVar

from leafgrade.authoring.case import Case
from leafgrade.authoring.packages import modules_installed_with, package_named
from leafgrade.authoring.signs import Sign
from leafgrade.authoring.topic import Steps, Topic, measure_of, topic_of, type_names
from leafgrade.model import MistakeInfo, Rules
from leafgrade.runtime.forbidden import thing_named
from leafgrade.runtime.imports import Allowed

Function = TypeVar("Function", bound=Callable[..., Any])

USUAL_TOLERANCE = 0.0001
BESIDE_A_RELATIVE_ONE = 1e-12  # for a right answer of 0


@dataclass(frozen=True)
class Example:
    name: str
    case: Case
    topic: str | None = None  # None: evidence only, as right solutions may differ on it
    hint: str = ""


@dataclass(frozen=True)
class Advisory:
    text: str
    case: Case
    given: bool


@dataclass(frozen=True)
class Mistake:
    info: MistakeInfo
    edits: Mapping[str, str]
    examples: tuple[str, ...]
    sign: Sign | None
    follows: tuple[str, ...]
    also_in: tuple[str, ...]


class Lab:
    def __init__(
        self,
        title: str,
        *,
        given: Sequence[str] = (),
        packages: Sequence[str] = (),
        forbid: Sequence[str] = (),
        tolerance: float | None = None,
        relative_tolerance: float = 0,
        cpu_seconds: float = 2,
        memory_mb: int = 512,
        seed: int = 1,
    ) -> None:
        """`given` are earlier labs that a submission may import; `packages`, further packages."""
        self.title = title
        self.given = _names(given)
        self.installed = tuple(map(package_named, _names(packages)))
        self.packages = tuple(package.module for package in self.installed)
        forbidden = tuple(map(_forbiddable, _names(forbid)))
        self.allowed = Allowed(self.packages, modules_installed_with(self.installed), forbidden)
        if tolerance is None:
            tolerance = BESIDE_A_RELATIVE_ONE if relative_tolerance else USUAL_TOLERANCE
        if not (tolerance >= 0 and 0 <= relative_tolerance < 1):
            raise ValueError("a tolerance cannot be negative, and a relative one is less than 1")
        self.relative_tolerance = float(relative_tolerance)
        self.rules = Rules(seed, float(tolerance), float(cpu_seconds), memory_mb)
        self.topics: dict[str, Topic] = {}
        self.measures: list[Callable[..., float]] = []
        self.examples: dict[str, Example] = {}
        self.first_samples: list[tuple[str, Case, str]] = []
        self.advisories: list[Advisory] = []
        self.mistakes: dict[str, Mistake] = {}

    def topic(
        self,
        points: float,
        cases: int | None = None,
        *,
        returns: Any = None,
        ties: str = "",
        measure: Callable[..., float] | None = None,
        at_least: Steps | None = None,
        at_most: Steps | None = None,
    ) -> Callable[[Function], Function]:
        """Declare a function that draws one case, or that takes no `draw` and lists fixed ones.

        Its docstring is a title, then the rule.
        """
        if callable(points) or not (points > 0 and (cases is None or cases > 0)):
            raise ValueError("a topic needs positive points and cases: @lab.topic(points=10)")
        measured = measure_of(measure, at_least, at_most, points)
        if measure:
            self.measures.append(measure)

        def declare(function: Function) -> Function:
            name = _unused(function.__name__, self.topics)
            self.topics[name] = topic_of(
                function, points, cases, type_names(returns), measured, ties
            )
            return function

        return declare

    def example(self, name: str, case: Case, topic: str | None = None, hint: str = "") -> None:
        """A small ungraded case. With a topic it is shown in feedback and in the sample test."""
        if topic is not None and topic not in self.topics:
            raise ValueError(
                f"example {name!r} names the topic {topic!r}, which is not declared "
                f"above it. Those are: {', '.join(self.topics)}"
            )
        self.examples[_unused(name, self.examples)] = Example(name, case, topic, hint)

    def sample(self, name: str, case: Case, hint: str) -> None:
        """A numbered sample test of its own, ahead of the one that each topic gets."""
        self.first_samples.append((name, case, hint))

    def advisory(self, text: str, case: Case, given: bool = False) -> None:
        """Said, at no cost, if the case fails. `given` code is checked by the sample test too."""
        self.advisories.append(Advisory(text, case, given))

    def mistake(
        self,
        id: str,
        title: str,
        explanation: str,
        *,
        edits: Mapping[str, str],
        examples: Sequence[str] = (),
        sign: Sign | None = None,
        follows: Sequence[str] = (),
        also_in: Sequence[str] = (),
    ) -> None:
        """A known mistake. `edits` (old text to new) turn the reference into a file that has it.

        A file is said to have it when it goes wrong just as that file does on one of `examples`,
        and on further cases of that topic; or else when `sign` returns the name of a failed
        example. It is folded under any mistake that it `follows`. It lies in the functions that
        `edits` change, or in those of `also_in`, such as "grad_*".
        """
        examples = _names(examples)
        if id.split() != [id]:
            raise ValueError(f"mistake {id!r} needs an id with no spaces")
        if bool(examples) == bool(sign):
            raise ValueError(f"mistake {id} needs either examples=[...] that show it, or a sign")
        for name in examples:
            if name not in self.examples or not self.examples[name].topic:
                raise ValueError(f"mistake {id} names {name!r}, which is no example with a topic")
        info = MistakeInfo(_unused(id, self.mistakes), title, " ".join(explanation.split()))
        self.mistakes[id] = Mistake(info, edits, examples, sign, _names(follows), _names(also_in))


def _forbiddable(name: str) -> str:
    name = re.sub(r"^np\.", "numpy.", name)
    try:
        thing = thing_named(name)
    except (ImportError, AttributeError, ValueError):
        thing = None
    if not (callable(thing) or isinstance(thing, ModuleType)):
        raise ValueError(
            f"cannot forbid {name!r}: give the whole name of a function, method, class or module "
            "that is installed, such as sorted, list.sort, numpy.argsort or heapq. A package "
            "that the lab does not list is refused anyway"
        )
    return name


def _names(names: Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def _unused(name: str, taken: Mapping[str, object]) -> str:
    if name in taken:
        raise ValueError(f"{name!r} is declared twice")
    return name
