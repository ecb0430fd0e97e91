"""A lab as its author declares it: topics, examples and known mistakes."""

import importlib.util
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from leafgrade.authoring.case import Case
from leafgrade.authoring.draw import Draw
from leafgrade.authoring.signs import Sign
from leafgrade.model import MistakeInfo, Rules, TopicInfo

CaseMaker = Callable[[Draw], Case]


@dataclass(frozen=True)
class Topic:
    info: TopicInfo
    make_case: CaseMaker
    cases: int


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
        tolerance: float = 0.0001,
        cpu_seconds: float = 2,
        memory_mb: int = 512,
        seed: int = 1,
    ) -> None:
        """`given` are earlier labs that a submission may import; `packages`, further packages."""
        self.title = title
        self.given = _names(given)
        self.packages = _names(packages)
        for package in self.packages:
            if not importlib.util.find_spec(package):
                raise ValueError(f"the lab allows {package}: install it beside leafgrade")
        self.rules = Rules(seed, float(tolerance), float(cpu_seconds), memory_mb)
        self.topics: dict[str, Topic] = {}
        self.examples: dict[str, Example] = {}
        self.first_samples: list[tuple[str, Case, str]] = []
        self.advisories: list[Advisory] = []
        self.mistakes: dict[str, Mistake] = {}

    def topic(self, points: float, cases: int = 12) -> Callable[[CaseMaker], CaseMaker]:
        """Declare a function that draws one case. Its docstring is a title, then the rule."""
        if callable(points) or not (points > 0 and cases > 0):
            raise ValueError("a topic needs positive points and cases: @lab.topic(points=10)")

        def declare(make_case: CaseMaker) -> CaseMaker:
            name = _unused(make_case.__name__, self.topics)
            title, _, rest = (inspect.getdoc(make_case) or "").partition("\n")
            if not title:
                raise ValueError(f"topic {name} needs a docstring: it is the title students read")
            info = TopicInfo(name, title.rstrip("."), " ".join(rest.split()) or title, points)
            self.topics[name] = Topic(info, make_case, cases)
            return make_case

        return declare

    def example(self, name: str, case: Case, topic: str | None = None, hint: str = "") -> None:
        """A small ungraded case. With a topic it is shown in feedback and in the sample test."""
        if topic is not None and topic not in self.topics:
            raise ValueError(f"example {name!r} names the topic {topic!r}, which is not declared")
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
        if bool(examples) == bool(sign) or id.split() != [id]:
            raise ValueError(f"mistake {id!r} needs an id with no spaces, and examples or a sign")
        for name in examples:
            if name not in self.examples or not self.examples[name].topic:
                raise ValueError(f"mistake {id} names {name!r}, which is no example with a topic")
        info = MistakeInfo(_unused(id, self.mistakes), title, " ".join(explanation.split()))
        self.mistakes[id] = Mistake(info, edits, examples, sign, _names(follows), _names(also_in))


def _names(names: Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def _unused(name: str, taken: Mapping[str, object]) -> str:
    if name in taken:
        raise ValueError(f"{name!r} is declared twice")
    return name
