"""Tells a solution from a blank skeleton and from an unrelated file, whatever their wording."""

import re
from collections.abc import Iterator
from functools import cached_property

from leafgrade.runtime.student_code import modules_imported

_DOES_NOTHING = re.compile(
    r"pass|\.\.\.|return(?: None)?|raise NotImplemented.*|\w{0,2}['\"].*['\"]", re.DOTALL
)


class Outline:
    """What a lab's skeleton defines and imports, and what it leaves to the student."""

    def __init__(self, skeleton: str) -> None:
        self._skeleton = skeleton.encode()
        self._names = set(re.findall(rb"(?m)^(?:class|def) ([A-Za-z]\w*)", self._skeleton))
        names = b"|".join(self._names)
        self._definition = re.compile(rb"(?:class|def)[ \t]+(?:%b)\b" % names)
        self.provided_modules = modules_imported(self._skeleton)

    @cached_property
    def _to_write(self) -> set[str]:
        return {name for name, empty in _functions(self._skeleton) if empty}

    def fits(self, source: bytes) -> bool:
        """Whether the code is based on the skeleton, filled in or not."""
        return bool(self._definition.search(source))

    def is_imported_whole(self, source: bytes) -> bool:
        """Whether the code takes all of the skeleton's classes and functions from other files."""
        lists = re.findall(rb"\bfrom [\w.]+ import ([\w, ]+|\*|\([\w,\s]+\))", source)
        names = set(re.findall(rb"\w+|\*", b" ".join(lists)))
        return b"*" in names or self._names <= names

    def is_blank(self, source: bytes) -> bool:
        parts = [empty for name, empty in _functions(source) if name in self._to_write]
        return bool(parts) and all(parts)


def _functions(source: bytes) -> Iterator[tuple[str, bool]]:
    """Each outermost function's name, and whether its body does nothing."""
    from leafgrade.syntax import statements  # slow to import, and most classes never need it

    name, indent, empty = "", 0, True
    for statement in statements(source):
        if name and statement.indent <= indent:
            yield name, empty
            name = ""
        if name:
            empty = empty and bool(_DOES_NOTHING.fullmatch(" ".join(statement.words)))
        elif statement.words[0] == "def":
            name, indent, empty = "".join(statement.words[1:2]), statement.indent, True
    if name:
        yield name, empty
