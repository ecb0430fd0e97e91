"""The pieces from which edits of one function are made: its own, and those of right versions."""

import ast
import builtins
import collections
import copy
import functools
import heapq
import itertools
import math
import re
import sys
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from statistics import fmean
from typing import TypeVar

from leafgrade.hints.lines import CONTINUATIONS, Body, Line, block_end, words
from leafgrade.hints.names import ANY_NAME, names_of
from leafgrade.hints.parsed_line import ParsedLine, parsed_line
from leafgrade.hints.program import Program
from leafgrade.hints.right_code import RightCode, triples

T = TypeVar("T")
MOST_OF_A_KIND = 60
LONGEST_PIECE = 24  # words
LONGEST_BLOCK = 3  # lines that are added at once
FAMILIAR, UNUSUAL, UNHEARD_OF = 0.1, 0.5, 1.0  # the oddness of three words in a row
USE_OF_THE_UNUSED = 4  # takes this much from a line's oddness


class _Oddness(dict[tuple[str, ...], float]):
    def __init__(self, own_names: set[str], usual: set[tuple[str, ...]]) -> None:
        self._own_names, self._usual = own_names, usual

    def __missing__(self, three: tuple[str, ...]) -> float:
        blind = tuple(ANY_NAME if word in self._own_names else word for word in three)
        return self.setdefault(three, UNUSUAL if blind in self._usual else UNHEARD_OF)


class Vocabulary:
    def __init__(
        self, program: Program, body: Body, versions: Sequence[Body], right: RightCode
    ) -> None:
        self.versions, self.right = versions, right
        self._program, self._body = program, body
        self._own_names = set(names_of(body).all)
        self._right = [parsed_line(line.text) for version in versions for line in version[1:]]
        self._lines = [*self._right, *(parsed_line(line.text) for line in body[1:])]
        others = (line.text for other in program.draft if other is not body for line in other[1:])
        self.elsewhere = list(dict.fromkeys(others))  # the student's other lines
        self._oddness = _Oddness(self._own_names, right.usual)
        for oddness, texts in [(FAMILIAR, self.elsewhere), (0, [r.text for r in self._right])]:
            self._oddness.update(
                (three, oddness) for text in texts for three in triples(words(text))
            )

    def oddness(self, text: str) -> float:
        """How unlike right code a line is. A slip is odd, and its mend is not."""
        line = words(text)
        total = sum(map(self._oddness.__getitem__, triples(line))) - self._usual_oddness * len(line)
        return total - USE_OF_THE_UNUSED * len(self.unused.keys() & line)

    @cached_property
    def _usual_oddness(self) -> float:
        """Or else, in a function that is like no other, any shorter line would seem better."""
        threes = [three for line in self._body for three in triples(words(line.text))]
        return fmean(map(self._oddness.__getitem__, threes))

    @cached_property
    def unused(self) -> dict[str, None]:
        """Names that are set and never read, and helpers that are never called."""
        read = {name for line in self._body for name in parsed_line(line.text).names_read}
        mentioned = {word.lstrip(".") for b in self._program.draft for word in names_of(b).words}
        mentioned |= {name.rpartition(".")[2] for name in self.right.programs[0].defined}
        names = [name for name in sorted(self._own_names - read) if name not in ("_", "self")]
        for function in self._program.functions:
            if function.node.name not in mentioned and not function.node.name.startswith("__"):
                names.append("." * bool(function.owner) + function.node.name)
        return dict.fromkeys(names)

    def is_in_right_code(self, text: str) -> bool:
        return any(line.text == text for line in self._right)

    @cached_property
    def _lacking(self) -> set[str]:
        """Attributes that a right file made up, and that this one does not have."""
        mine = {word for text in self._program.all_lines for word in words(text)}
        return self.right.made_up - mine - set(self._program.own_attributes)

    def is_defined(self, name: str) -> bool:
        """Outside the function."""
        return name in self._program.defined or name in self._program.top_level or name in _BUILT_IN

    def can_read(self, text: str, names: Collection[str]) -> bool:
        line = parsed_line(text)
        if not self._lacking.isdisjoint(words(text)):
            return False
        return all(n in names or n in line.names_set or self.is_defined(n) for n in line.names_read)

    @cached_property
    def expressions(self) -> list[str]:
        def pieces(lines: list[ParsedLine]) -> list[str]:
            texts = (line.of(node) for line in lines for node in line.values)
            short = (text for text in texts if len(words(text)) <= LONGEST_PIECE)
            return _commonest(text for text in short if self.can_read(text, self._own_names))

        return list(dict.fromkeys([*pieces(self._lines), *pieces(self._far)]))

    @cached_property
    def results(self) -> list[str]:
        texts = (line.of(node) for line in self._right for node in line.results)
        return _commonest(text for text in texts if words(text))

    @cached_property
    def frames(self) -> list[tuple[str, str]]:
        """What stands around an expression, such as `np.sqrt(` and `)`."""

        def pieces(lines: list[ParsedLine]) -> list[tuple[str, str]]:
            frames = (frame for line in lines for frame in _frames(line))
            return _commonest(f for f in frames if self.can_read("0 ".join(f), self._own_names))

        return list(dict.fromkeys([*pieces(self._lines), *pieces(self._far)[:30]]))

    @cached_property
    def _far(self) -> list[ParsedLine]:
        return [parsed_line(text) for text in self.elsewhere]

    @cached_property
    def blocks(self) -> dict[Body, set[int]]:
        """Short statements of right versions, each with the student's lines that it is beside."""
        blocks: dict[Body, set[int]] = {}
        for version in self.versions:
            for at, line in enumerate(version[1:], 1):
                end = block_end(version, at)
                if end - at <= LONGEST_BLOCK and not line.text.startswith(CONTINUATIONS):
                    block = tuple(Line(n.depth - line.depth, n.text) for n in version[at:end])
                    beside = {part.origin for part in (version[at - 1], *version[end : end + 1])}
                    blocks.setdefault(block, set()).update(beside - {0})
        return blocks

    @cached_property
    def counters(self) -> list[str]:
        loops = (re.match(r"for (\w+) in range\(", line.text) for line in self._body)
        return list(dict.fromkeys(loop[1] for loop in loops if loop))

    @cached_property
    def missing_imports(self) -> list[str]:
        imports = []
        for name in dict.fromkeys(
            n for line in self._body for n in parsed_line(line.text).names_read
        ):
            if name not in self._own_names and not self.is_defined(name):
                theirs = (program.top_level.get(name, "") for program in self.right.programs)
                imports += [text for text in theirs if text.startswith(("import ", "from "))][:1]
                imports += [f"import {name}"] * (name in sys.stdlib_module_names)
                imports += [
                    f"from {m.__name__} import {name}" for m in _MODULES if hasattr(m, name)
                ]
        return imports

    @cached_property
    def actions(self) -> list[str]:
        """The methods that the file calls only for their effect, with no argument."""
        calls = (re.fullmatch(r"\w+(\.\w+)\(\)", text) for text in self._program.all_lines)
        return _commonest(call[1] for call in calls if call)

    @cached_property
    def arguments(self) -> list[str]:
        calls = ((line, node) for line in self._lines for node in line.expressions)
        return _commonest(
            argument
            for line, node in calls
            if isinstance(node, ast.Call)
            for argument in line.arguments(node)[bool(node.args) :]
        )

    @cached_property
    def conditions(self) -> list[str]:
        tests = ((line, getattr(line.tree, "test", None)) for line in self._lines)
        return _commonest(line.of(test) for line, test in tests if test)

    @cached_property
    def attributes(self) -> list[str]:
        """Those of this function first, and then those of the whole file."""
        near = [word for line in self._lines for word in words(line.text) if word[0] == "."]
        uncalled = [name for name in self.unused if name[0] == "."]
        return list(dict.fromkeys([*uncalled, *_commonest(near), *self._in_the_file(".")]))

    @cached_property
    def strings(self) -> list[str]:
        near = [word for line in self._lines for word in words(line.text) if word[0] in "'\""]
        return list(dict.fromkeys([*_commonest(near), *self._in_the_file("'")]))

    @cached_property
    def numbers(self) -> list[str]:
        return _commonest(w for line in self._right for w in words(line.text) if w[0].isdigit())

    @cached_property
    def outer_names(self) -> list[str]:
        """Functions, classes and constants that right versions or the file use."""
        near = (name for line in self._lines for name in line.names_read)
        far = (word for body in self._program.draft for word in names_of(body).words)
        names = dict.fromkeys([*self.unused, *_commonest(near), *_commonest(far)])
        return [name for name in names if name not in self._own_names and self.is_defined(name)]

    def _in_the_file(self, first: str) -> list[str]:
        everywhere = (word for body in self._program.draft for word in names_of(body).words)
        return _commonest(word for word in everywhere if word[0] == first)


_MODULES = collections, copy, functools, heapq, itertools, math  # whose names are used bare
_BUILT_IN = frozenset(vars(builtins))


def _frames(line: ParsedLine) -> Iterator[tuple[str, str]]:
    for inner in line.values:
        outer = line.parents[inner]
        if isinstance(call := line.parents.get(outer), ast.Call) and call.func is outer:
            outer = call
        if isinstance(outer, ast.expr) and not isinstance(outer, ast.Slice | ast.Starred):
            before, after = line.around(inner, outer)
            if len(words(before + after)) <= LONGEST_PIECE // 2:
                yield before, after


def _commonest(items: Iterable[T]) -> list[T]:
    return [item for item, _ in Counter(items).most_common(MOST_OF_A_KIND)]
