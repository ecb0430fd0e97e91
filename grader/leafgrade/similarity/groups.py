"""Finds the groups of files to look at, with the evidence for each."""

from collections import Counter, defaultdict
from collections.abc import Callable

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from leafgrade.similar_model import SimilarFile, SimilarPair
from leafgrade.similarity.fingerprints import Reader, Traits
from leafgrade.similarity.matching import Matcher
from leafgrade.similarity.pairs import Work, WorkPair, joined, pairs_of
from leafgrade.similarity.weights import Author, Weights, count_holders

_MOST_EXCERPTS = 8  # in a group
_GROUPS_WITH_EXCERPTS = 100  # more would slow the class report; the review app shows any
_ORIGINS = "reference", "counts", "attempt", "outside"


class Group(Struct, frozen=True):
    files: tuple[SimilarFile, ...]
    pairs: tuple[SimilarPair, ...]
    other_holders: list[int] = []  # for each shared trait, how many files outside the group have it
    wrong_alike: list[tuple[int, int]] = []  # members, and other files, with one wrong output


class Grouping:
    def __init__(
        self, works: list[Work], reference: Work, reader: Reader, source_of: Callable[[Work], bytes]
    ) -> None:
        self._works = sorted(works, key=lambda work: _ORIGINS.index(work.file.origin))
        self._reference, self._reader, self._source_of = reference, reader, source_of
        copies = defaultdict(list)
        for work in self._works:
            copies[work.fingerprint.traits.tobytes()].append(work)
        self._copies = list(copies.values())
        weights = Weights(self._authors(), reader.stakes())
        self._matcher = Matcher([each[0].fingerprint for each in self._copies], weights, len(works))
        self._holders = self._count_holders(works)
        self._outputs = Counter(work.wrong_outputs for work in works)

    def groups(self) -> list[Group]:
        """Copies of the reference first, then the closest groups."""
        groups, of_reference = [], self._pairs_with_reference()
        if of_reference:
            traits = self._reference.fingerprint.traits
            groups.append(Group(self._shown(_members(of_reference), traits), _kept(of_reference)))
        known = {pair.other.owner for pair in of_reference}
        for pairs in joined(pairs_of(self._matcher.matches(), self._copies)):
            if not known.issuperset(member.owner for member in _members(pairs)):
                groups.append(self._group(pairs, len(groups) < _GROUPS_WITH_EXCERPTS))
        return groups

    def _authors(self) -> list[Author]:
        authors: dict[str, Author] = {}
        for work in self._works:
            author = authors.setdefault(work.owner, Author([], work.wrong_outputs))
            author.attempts.append(work.fingerprint.traits)
        return list(authors.values())

    def _pairs_with_reference(self) -> list[WorkPair]:
        found = self._matcher.copies_of(self._reference.fingerprint.traits)
        works = ((work, closeness) for n, closeness in found for work in self._copies[n])
        pairs = (WorkPair(self._reference, w, c) for w, c in works if w.file.origin != "outside")
        return next(iter(joined(pairs)), [])

    def _group(self, pairs: list[WorkPair], with_lines: bool) -> Group:
        members = _members(pairs)
        inside = self._count_holders(members)
        shared = np.flatnonzero(inside > 1).astype(np.int32)
        elsewhere = (self._holders - inside)[shared]
        outputs = Counter(member.wrong_outputs for member in members if member.wrong_outputs)
        return Group(
            self._shown(members, shared) if with_lines else tuple(each.file for each in members),
            _kept(pairs),
            other_holders=elsewhere.tolist(),
            wrong_alike=[
                (n, self._outputs[each] - n) for each, n in outputs.most_common() if n > 1
            ],
        )

    def _count_holders(self, works: list[Work]) -> NDArray[np.intp]:
        return count_holders((work.fingerprint.traits for work in works), self._reader.traits_seen)

    def _shown(self, members: list[Work], shared: Traits) -> tuple[SimilarFile, ...]:
        """Only a few get their lines: first one of each different solution."""
        different = {member.file.code: member for member in reversed(members)}
        chosen = sorted(members, key=lambda member: different[member.file.code] is not member)
        lines = {
            member: self._reader.lines_holding(self._source_of(member), shared)
            for member in chosen[:_MOST_EXCERPTS]
        }
        return tuple(replace(member.file, lines=lines.get(member, ())) for member in members)


def _members(pairs: list[WorkPair]) -> list[Work]:
    works = dict.fromkeys(work for pair in pairs for work in (pair.one, pair.other))
    return sorted(works, key=lambda work: _in_order(work.file))


def _in_order(file: SimilarFile) -> tuple[object, ...]:
    return (
        file.origin != "reference",
        file.origin == "outside",
        file.srn.upper(),
        file.origin != "counts",
    )


def _kept(pairs: list[WorkPair]) -> tuple[SimilarPair, ...]:
    kept = []
    for pair in pairs:
        one, other = sorted((pair.one.file, pair.other.file), key=_in_order)
        kept.append(SimilarPair(one.key, other.key, int(100 * pair.closeness), pair.function))
    return tuple(kept)
