"""The functions of the reference and of right files, for a wrong file to borrow from."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from leafgrade.hints.changes import aligned, size_of_change
from leafgrade.hints.lines import Body, Line, renamed, shifted, words
from leafgrade.hints.names import (
    ANY_NAME,
    elected,
    in_own_names,
    names_of,
    paired,
    with_numbered_names,
    with_own_shorthands,
)
from leafgrade.hints.program import Function, Program

COMPARED = 12  # right functions that are put into the student's names, the nearest by outline


class Source(NamedTuple):
    program: Program
    function: Function


class RightCode:
    def __init__(self, programs: Iterable[Program]) -> None:
        """The reference comes first."""
        self.programs = list(programs)
        self._by_name: dict[str, dict[tuple[object, ...], Source]] = defaultdict(dict)
        self._lines: dict[tuple[str, ...], str] = {}  # by their words, blind to names
        for program in self.programs:
            for name, function in program.by_name.items():
                key = tuple(with_numbered_names(function.body))
                self._by_name[name].setdefault(key, Source(program, function))
                blind = dict.fromkeys(names_of(function.body).all, ANY_NAME)
                for line in function.body[1:]:
                    outline = tuple(blind.get(word, word) for word in words(line.text))
                    self._lines.setdefault(outline, line.text)
        given = {word for text in self.programs[0].all_lines for word in words(text)}
        self.made_up = {name for each in self.programs[1:] for name in each.own_attributes} - given
        self._outlines = list(self._lines)
        self.usual = {three for outline in self._lines for three in triples(outline)}

    def lines_like(self, text: str, own_names: Collection[str]) -> Iterator[tuple[str, list[str]]]:
        """From any function, in the line's own names; and the names that it has no match for."""
        mine = words(text)
        outline = tuple(ANY_NAME if word in own_names else word for word in mine)
        for found, _, _ in process.extract(outline, self._outlines, scorer=Levenshtein.distance):
            theirs = words(self._lines[found])
            free = {word: f"{word}_" for word, blind in zip(theirs, found) if blind == ANY_NAME}
            chosen = elected(paired(theirs, mine, free, own_names))
            left = [spare for name, spare in free.items() if name not in chosen]
            yield renamed(self._lines[found], free | chosen), left

    def nearest(self, function: Function, is_part: bool) -> list[Source]:
        """A helper of the student's own may do the job of any right function."""
        groups = [self._by_name.get(function.name, {})] if is_part else self._by_name.values()
        sources = [source for group in groups for source in group.values()]
        outlines = [names_of(source.function.body).outline for source in sources]
        outline = names_of(function.body).outline
        found = process.extract(outline, outlines, scorer=Levenshtein.distance, limit=COMPARED)
        return [sources[place] for _, _, place in found[: COMPARED if is_part else 4]]


def triples(line: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    return zip(("", *line), line, (*line[1:], ""))


class Borrower:
    """Right code as one student would have written it."""

    def __init__(self, program: Program, right: RightCode, parts: Iterable[str]) -> None:
        self.right = right
        self._program, self._parts = program, set(parts)
        self._versions: dict[int, list[Body]] = {}
        self._attributes: dict[Program, dict[str, str]] = {}

    def is_part(self, place: int) -> bool:
        """And not a helper of the student's own."""
        return self._program.functions[place].name in self._parts

    def versions(self, place: int) -> list[Body]:
        """Of one function, the least different from the student's first."""
        if place not in self._versions:
            function = self._program.functions[place]
            sources = self.right.nearest(function, self.is_part(place))
            bodies = [self._borrowed(source, function) for source in sources]
            bodies += [with_own_shorthands(body, function.body) for body in bodies[:5]]
            versions = [aligned(function.body, body) for body in dict.fromkeys(bodies)]
            self._versions[place] = sorted(versions, key=lambda v: size_of_change(function.body, v))
        return self._versions[place]

    def whole_files(self) -> Iterator[dict[int, Body]]:
        """Versions from one file, as one function may count on how another is written."""
        functions = self._program.functions
        near = (self.right.nearest(f, True)[:2] for f in functions)
        programs = Counter(source.program for sources in near for source in sources)
        for program in {**dict(programs.most_common(3)), self.right.programs[0]: 0}:
            yield {
                place: aligned(own.body, self._borrowed(Source(program, twin), own))
                for place, own in enumerate(functions)
                if (twin := program.by_name.get(own.name))
            }

    def _borrowed(self, source: Source, own: Function) -> Body:
        attributes = self._own_attributes(source.program)
        heading, *lines = in_own_names(source.function.body, own.body, attributes)
        heading = Line(0, renamed(heading.text, {source.function.node.name: own.node.name}))
        return (heading, *self._leaned_on(source.program, source.function.body, set()), *lines)

    def _leaned_on(self, right: Program, body: Body, seen: set[str]) -> Iterator[Line]:
        """The imports, constants and helpers that it needs and the student's file lacks."""
        mine, names = self._program, names_of(body)
        for name in dict.fromkeys(names.words):
            if name in names.all or name in seen or name in mine.defined or name in mine.top_level:
                continue
            seen.add(name)
            if name in right.top_level:
                yield Line(1, right.top_level[name])
            elif helper := right.by_name.get(name):
                yield from self._leaned_on(right, helper.body, seen)
                yield from (line._replace(origin=0) for line in shifted(helper.body, 1))

    def _own_attributes(self, right: Program) -> dict[str, str]:
        """The student's names for the attributes and methods that a right file made up."""
        if right not in self._attributes:
            mine = self._program
            free = set(right.own_attributes) - set(mine.own_attributes)
            own = set(mine.own_attributes) - set(right.own_attributes)
            votes: Counter[tuple[str, str]] = Counter()
            for name, function in mine.by_name.items() if free and own else ():
                if twin := right.by_name.get(name):
                    theirs = names_of(in_own_names(twin.body, function.body, {})).words
                    votes += paired(theirs, names_of(function.body).words, free, own)
            self._attributes[right] = elected(votes)
        return self._attributes[right]
