"""Joins a case, as its author wrote it, with what it calls and with its topic's rules."""

import ast
import re
from itertools import takewhile

from leafgrade.authoring.case import Case
from leafgrade.authoring.topic import Topic
from leafgrade.course.skeleton import functions_of
from leafgrade.runtime.display import Probes


class Binder:
    def __init__(self, skeleton: str, probes: Probes) -> None:
        self._probes = probes
        self._functions = {name: f for name, f in functions_of(skeleton).items() if "." not in name}

    def check_judges(self) -> None:
        """One whose name is misspelt would never be asked, and right answers would lose marks."""
        known = {*self._functions, *vars(self._probes.module)}
        for name in re.findall(r"(?m)^def judge_(\w+)", self._probes.source):
            is_a_helper = len(re.findall(rf"\bjudge_{name}\b", self._probes.source)) > 1
            if name not in known and not is_a_helper:
                raise NameError(
                    f"judge_{name} judges nothing, as there is no probe or function {name}. "
                    f"The skeleton's functions are: {', '.join(self._functions) or 'none'}"
                )

    def bound(self, case: object, topic: Topic | None) -> Case:
        if not isinstance(case, Case):
            raise TypeError(
                f"Case(...) is needed here, not a {type(case).__name__}. A topic returns one "
                "case; or it takes no `draw`, and returns a list of them"
            )
        bound = case.with_inputs(case.inputs)
        if case.call.positional is not None:
            self._name_the_arguments(bound)
        elif not hasattr(self._probes.module, case.probe):
            raise TypeError(
                f"the probe {case.probe} must be defined in probes.py, under sample_tests. To "
                f'call the student\'s function, put its name in quotes: Case("{case.probe}", ...)'
            )
        if topic:
            bound.call, bound.measure = bound.call._replace(returns=topic.returns), topic.measure
        _ = bound.identity  # refuses inputs that are not plain data
        return bound

    def _name_the_arguments(self, case: Case) -> None:
        """And put all inputs in the order of the function's parameters."""
        if case.probe not in self._functions:
            raise TypeError(
                f"the skeleton has no function {case.probe}. A class or a method needs a probe"
            )
        parameters = _positional_parameters(self._functions[case.probe])
        by_place = dict(zip(parameters, case.arguments))
        if len(by_place) < len(case.arguments) or by_place.keys() & case.inputs.keys():
            raise TypeError(f"{case.probe} takes one each of: {', '.join(parameters) or 'nothing'}")
        given = by_place | case.inputs
        leading = list(takewhile(given.__contains__, parameters))
        case.inputs, case.arguments = dict.fromkeys(leading) | given, ()
        case.call = case.call._replace(positional=len(leading))


def _positional_parameters(function: ast.FunctionDef) -> list[str]:
    return [parameter.arg for parameter in [*function.args.posonlyargs, *function.args.args]]
