"""Inside a child: puts other code into a loaded file's functions, and runs cases on that.

That is far quicker than starting a child, which is what lets `hints` try thousands of edits.
"""

from __future__ import annotations

import ast
import functools
import gc
import itertools
import operator
import pickle
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from leafgrade.runtime.cases import run_cases
from leafgrade.runtime.failures import STUDENT_FILE, Failure
from leafgrade.runtime.forbidden import Forbidden
from leafgrade.runtime.observation import plain
from leafgrade.sandbox.inside.messages import NOTE, REACH, STEP, Patch, Trial

ENDLESS = Failure("out-of-time", "it took too many steps")
MOST_NOTES = 300
LARGEST_NOTED = 200  # elements


class Patcher:
    def __init__(self, student: ModuleType, probes: ModuleType, forbidden: Forbidden) -> None:
        self._student, self._probes, self._forbidden = student, probes, forbidden
        self._installed: dict[int, str] = {}
        # Found among all objects, as a decorator or a table may be all that holds one.
        self._functions: dict[int, list[FunctionType]] = {}
        scopes = {}
        for thing in gc.get_objects():
            code = thing.__code__ if type(thing) is FunctionType else None
            if code and code.co_filename == STUDENT_FILE and code.co_name != "<lambda>":
                self._functions.setdefault(code.co_firstlineno, []).append(thing)
                scopes[id(thing.__globals__)] = thing.__globals__
        self._scopes = list(scopes.values())

    def run(self, trial: Trial) -> dict[str, Any]:
        """It ends with the first case that runs out of steps, stack or memory."""
        try:
            for patch in trial.patches:
                if self._installed.get(patch[0]) != patch[2]:
                    self._install(Patch(*patch))
        except Exception:
            return {}
        values, crashes, traces = [], {}, []
        for place, (packed, most_steps) in enumerate(trial.cases):
            steps = itertools.repeat(None, most_steps)
            reached: set[int] = set()
            notes: list[tuple[int, Any]] = []
            hooks = {
                STEP: steps.__next__,
                REACH: reached.add,
                NOTE: functools.partial(_note, notes),
            }
            for scope in self._scopes:
                scope.update(hooks)
            ((value, failure),) = run_cases(self._student, self._probes, pickle.loads(packed)[0])
            steps_left = operator.length_hint(steps)
            values.append(value)
            if trial.is_watched:
                traces.append((most_steps - steps_left, list(reached), notes))
            if failure or not steps_left:
                failure = failure if failure and steps_left else ENDLESS
                crashes[place] = failure._asdict()
                if is_costly(failure.verdict, failure.message):
                    break
        return {"values": values, "crashes": crashes, "traces": traces}

    def _install(self, patch: Patch) -> None:
        for function in self._functions.get(patch.first_line, ()):
            made: dict[str, Any] = {}
            code = _compiled(patch.text, patch.owner, bool(function.__closure__), self._forbidden)
            exec(code, function.__globals__, made)
            scope = vars(made[patch.owner]) if patch.owner else made
            new = next(v for v in scope.values() if type(getattr(v, "__func__", v)) is FunctionType)
            new = getattr(new, "__func__", new)
            function.__code__ = new.__code__
            function.__defaults__, function.__kwdefaults__ = new.__defaults__, new.__kwdefaults__
        self._installed[patch.first_line] = patch.text


def is_costly(verdict: str, message: str) -> bool:
    return verdict != "error" or message.startswith("RecursionError")


@functools.lru_cache(maxsize=1024)
def _compiled(text: str, owner: str, knows_its_class: bool, forbidden: Forbidden) -> CodeType:
    """New code must use the cell behind `super()` if the old code did, or Python refuses it."""
    heading = f"class {owner}:" if owner else "if True:"
    ending = "\n  __class__" if knows_its_class else ""
    source = f"{heading}\n{text}{ending}"
    if not forbidden.may_be_in(source):  # a tree would double the time
        return compile(source, STUDENT_FILE, "exec", dont_inherit=True)
    tree = ast.parse(source)
    forbidden.guard(tree)
    return compile(tree, STUDENT_FILE, "exec", dont_inherit=True)


def _note(notes: list[tuple[int, Any]], line: int, value: Any) -> Any:
    if len(notes) < MOST_NOTES:
        notes.append((line, _brief(value)))
    return value


def _brief(value: Any, depth: int = 3) -> Any:
    """Bounded plain data. An object of the student's is known by the arrays that it holds."""
    if isinstance(value, np.ndarray):
        return [value.shape, plain(value.flat[:LARGEST_NOTED])]
    if isinstance(value, dict):
        value = list(value.values())
    elif hasattr(value, "__dict__"):
        value = [part for part in vars(value).values() if isinstance(part, np.ndarray)]
    if isinstance(value, (list, tuple)):
        return [_brief(item, depth - 1) for item in value[:20]] if depth else len(value)
    return plain(value)
