"""Which functions of a reference a line, or a known mistake, belongs to."""

import ast
from collections.abc import Iterable
from fnmatch import fnmatchcase

from leafgrade.authoring.lab import Mistake
from leafgrade.course.skeleton import BEGIN, functions_of, marked_lines


class Places:
    """A place is a function's name, such as `grad_mul` or `Tensor.backward`."""

    def __init__(self, reference: str) -> None:
        self._reference = reference
        self._marked = marked_lines(reference)
        self._functions = functions_of(reference)
        self._written = [
            name for name, node in self._functions.items() if self._marked & set(_lines(node))
        ]
        self._callers: dict[str, list[str]] = {}

    def of_line(self, line: int) -> set[str]:
        return self._with_callers(n for n, node in self._functions.items() if line in _lines(node))

    def of_mistake(self, mistake: Mistake) -> tuple[str, ...]:
        places: set[str] = set()
        for old in mistake.edits:
            # Text that an earlier edit made is not found, and lies in that edit's place.
            before, found, _ = self._reference.partition(old)
            if found:
                blanks = old[: len(old) - len(old.lstrip())]
                first = (before + blanks).count("\n") + 1
                for line in range(first, first + old.strip().count("\n") + 1):
                    places |= self.of_line(line)
        for pattern in mistake.also_in:
            named = [name for name in self._written if fnmatchcase(name, pattern)]
            if not named:
                raise ValueError(f"mistake {mistake.info.id}: students write no {pattern}")
            places |= self._with_callers(named)
        return tuple(name for name in self._functions if name in places)

    def left_blank(self, names: Iterable[str]) -> str:
        """The reference, but these functions raise where the student's part begins."""
        lines = self._reference.splitlines(keepends=True)
        for name in names:
            for line in _lines(self._functions[name]):
                lines[line - 1] = lines[line - 1].replace(BEGIN, "raise NotImplementedError")
        return "".join(lines)

    def _with_callers(self, names: Iterable[str]) -> set[str]:
        """Students need not have the reference's helpers, so that code can lie in any caller."""
        places = list(names)
        for name in places:
            places += [caller for caller in self._callers_of(name) if caller not in places]
        return set(places)

    def _callers_of(self, name: str) -> list[str]:
        """None unless it is a helper: the skeleton lacks it, and its name is free to choose."""
        helper = self._functions[name]
        if helper.lineno not in self._marked or helper.name.startswith("__"):
            return []
        if name not in self._callers:
            self._callers[name] = [n for n in self._written if _uses(self._functions[n], helper)]
        return self._callers[name]


def _lines(function: ast.FunctionDef) -> range:
    return range(function.lineno, (function.end_lineno or 0) + 1)


def _uses(function: ast.FunctionDef, helper: ast.FunctionDef) -> bool:
    names = (getattr(node, "id", getattr(node, "attr", "")) for node in ast.walk(function))
    return helper.name in names
