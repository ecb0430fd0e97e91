"""Groups of similar files as staff see them: who is closest to whom."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from leafgrade.reports.shell import command
from leafgrade.similar_model import (
    Comparison,
    Look,
    NotCompared,
    SimilarFile,
    SimilarGroup,
    SimilarPair,
    pair_key,
)

Looks = dict[tuple[str, str], Look]  # by `pair_key`
_WHY_NOT = {
    "not-code": "{}",
    "other-lab": "it answers the lab {}",
    "no-attempt": "it has none of the functions that the lab asks for",
    "blank": "nothing is written in its functions",
    "in-part": "it is too long or too deeply nested, so only a part was compared",
}


class ShownPair(NamedTuple):
    one: SimilarFile
    other: SimilarFile
    closeness: int | None  # None for two files that staff chose themselves
    function: str
    look: Look | None

    @property
    def kind(self) -> str:
        if self.one.text and self.one.text == self.other.text:
            return "identical"
        if self.one.code and self.one.code == self.other.code:
            return "same code"
        if self.closeness is None:
            return "chosen by staff"
        return "one function" if self.function else "similar"

    @property
    def words(self) -> str:
        return {
            "identical": "100%, identical",
            "same code": "100%, the same apart from names, comments and layout",
            "one function": f"{self.closeness}% of the function {self.function}",
            "similar": f"{self.closeness}%",
        }.get(self.kind, "not measured")


class SameSet(NamedTuple):
    """Files that differ at most in names, comments and layout."""

    files: list[SimilarFile]

    @property
    def words(self) -> str:
        is_identical = len({file.text for file in self.files}) == 1
        return "identical" if is_identical else "the same apart from names, comments and layout"

    @property
    def identical(self) -> list[list[SimilarFile]]:
        """Those among them that are identical to one another, unless all are."""
        return [files for files in _alike(self.files, "text") if files != self.files]


def _alike(files: Iterable[SimilarFile], digest: str) -> list[list[SimilarFile]]:
    """Each two or more that agree in one of their digests, the most first."""
    found = defaultdict(list)
    for file in files:
        found[getattr(file, digest)].append(file)
    return sorted((own for key, own in found.items() if key and own[1:]), key=len, reverse=True)


class ShownGroup:
    def __init__(self, number: int, group: SimilarGroup, looks: Looks) -> None:
        self.number, self.files, self.evidence = number, group.files, group.evidence
        self._stored, self._looks = group.pairs, looks
        self.by_key = {file.key: file for file in group.files}

    @cached_property
    def sets(self) -> list[SameSet]:
        return list(map(SameSet, _alike(self.files, "code")))

    @cached_property
    def set_numbers(self) -> dict[str, int]:
        """By a file's `code`."""
        return {each.files[0].code: number for number, each in enumerate(self.sets, 1)}

    @cached_property
    def pairs(self) -> list[ShownPair]:
        """Those that join the group, and any others in it that staff have looked at."""
        keys = {pair_key(pair.one, pair.other): (pair.one, pair.other) for pair in self._stored}
        looked = (two for two in self._looks if two[0] in self.by_key and two[1] in self.by_key)
        keys |= {two: two for two in looked if two not in keys}
        return [self.pair(self.by_key[one], self.by_key[other]) for one, other in keys.values()]

    @cached_property
    def nearest(self) -> list[tuple[SimilarFile, SimilarFile, ShownPair]]:
        """Each file, its nearest match, and the two as a pair."""
        found: dict[str, tuple[SimilarFile, ShownPair]] = {}
        for pair in reversed(self.pairs[: len(self._stored)]):
            found |= {pair.one.key: (pair.other, pair), pair.other.key: (pair.one, pair)}
        return [(file, *found[file.key]) for file in self.files if file.key in found]

    @property
    def looked_at(self) -> int:
        return sum(bool(pair.look) for pair in self.pairs)

    def pair(self, one: SimilarFile, other: SimilarFile) -> ShownPair:
        """Any two. What holds for a file holds for all of its set."""
        look = self._looks.get(pair_key(one.key, other.key))
        if one.code and one.code == other.code:
            return ShownPair(one, other, 100, "", look)
        if found := self._by_codes.get(pair_key(one.code, other.code)):
            return ShownPair(one, other, found.closeness, found.function, look)
        return ShownPair(one, other, None, "", look)

    @cached_property
    def _by_codes(self) -> dict[tuple[str, str], SimilarPair]:
        code_of = {key: file.code for key, file in self.by_key.items()}
        return {pair_key(code_of[p.one], code_of[p.other]): p for p in reversed(self._stored)}


class SimilarReport:
    """What the last `similar` found, and what staff have looked at since."""

    def __init__(
        self, groups: list[SimilarGroup], comparison: Comparison | None, looks: Looks
    ) -> None:
        self.groups = [ShownGroup(number, group, looks) for number, group in enumerate(groups, 1)]
        self.comparison, self.looks = comparison, looks
        self.not_compared = comparison.not_compared if comparison else ()

    def rerun(self, out: str) -> str:
        return rerun_command(out, self.comparison)


def rerun_command(out: str, comparison: Comparison | None) -> str:
    against = ("--against", *comparison.against) if comparison and comparison.against else ()
    return command("similar", "--out", out, *against)


def name_of(file: SimilarFile) -> str:
    return f"{file.srn} (not counted: {file.path})" if file.origin == "attempt" else file.srn


def why_not(left: NotCompared) -> str:
    return _WHY_NOT[left.why].format(left.detail)
