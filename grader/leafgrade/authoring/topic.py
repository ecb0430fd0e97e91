"""A graded topic, made from the function and the options that its author wrote."""

import inspect
import typing
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from leafgrade.authoring.case import Case
from leafgrade.authoring.draw import Draw
from leafgrade.model import TopicInfo
from leafgrade.runtime.measures import Measure

DRAWN_CASES = 12

Steps = Mapping[float, float]  # figures, and the points that they earn


@dataclass(frozen=True)
class Topic:
    info: TopicInfo
    make_case: Callable[[Draw], Case]
    cases: int
    is_fixed: bool
    returns: tuple[str, ...]
    measure: Measure | None
    ties: str
    hint: str  # for a sample test that fails


def topic_of(
    function: Callable[..., Any],
    points: float,
    cases: int | None,
    returns: tuple[str, ...],
    measure: Measure | None,
    ties: str,
) -> Topic:
    name = function.__name__
    title, _, rest = (inspect.getdoc(function) or "").partition("\n")
    if not title:
        raise ValueError(f"topic {name} needs a docstring: it is the title students read")
    title, own_rule = title.rstrip("."), " ".join(rest.split())
    steps = _steps_in_words(measure, points) if measure else ""
    must_return = f"The result's type is {' of '.join(returns)}." if returns else ""
    # Without the author's own words, a rule for ties would seem to be why any case fails.
    hint = " ".join(filter(None, [own_rule, own_rule and ties, steps]))
    rule = " ".join(filter(None, [own_rule, ties, must_return, steps]))
    info = TopicInfo(name, title, rule if hint else f"{title}. {rule}".strip(), points)
    if inspect.signature(function).parameters:
        count = cases or (1 if measure else DRAWN_CASES)
        return Topic(info, function, count, False, returns, measure, ties, hint)
    made = function()
    fixed = [made] if isinstance(made, Case) else list(made or ())
    if not fixed or cases:
        raise ValueError(
            f"topic {name} takes no `draw`: have it return its cases, and give no number"
        )
    return Topic(
        info, lambda draw: draw.each(fixed), len(fixed), True, returns, measure, ties, hint
    )


def type_names(required: Any) -> tuple[str, ...]:
    """("list", "int") for `list[int]`."""
    if required is None:
        return ()
    outer, inner = typing.get_origin(required) or required, typing.get_args(required)
    items = inner[:1] if inner[1:] == (...,) else inner
    if not isinstance(outer, type) or items[1:]:
        raise ValueError("`returns` takes a type, such as list, list[int] or tuple[str, ...]")
    return outer.__name__, *type_names(items[0] if items else None)


def measure_of(
    function: Callable[..., float] | None,
    at_least: Steps | None,
    at_most: Steps | None,
    points: float,
) -> Measure | None:
    if not (function or at_least or at_most):
        return None
    steps = at_least or at_most
    if not callable(function) or not isinstance(steps, Mapping) or (at_least and at_most):
        raise ValueError(
            "a measure needs a function and its steps: measure=accuracy, at_least={0.9: 10, 0.8: 5}"
        )
    figures = sorted(steps, reverse=bool(at_least))
    worth = [steps[figure] for figure in figures]
    if worth[0] != points or worth != sorted(worth, reverse=True) or worth[-1] < 0:
        raise ValueError(
            f"the best figure must earn the topic's {points:g} points, and each worse one no more"
        )
    shares = tuple((float(figure), steps[figure] / points) for figure in figures)
    return Measure(function.__name__, shares, lower_is_better=bool(at_most))


def _steps_in_words(measure: Measure, points: float) -> str:
    """As fractions, since a TA's settings can change the points."""
    lower = "".join(
        f"; {measure.goal(step)} earns {share * points:g}/{points:g} of them"
        for step, (_, share) in enumerate(measure.steps)
        if step
    )
    return f"For all the points, the {measure.title} must be {measure.goal()}{lower}."
