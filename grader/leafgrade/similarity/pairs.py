"""Turns matches between solutions into the few pairs of files that join each group."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

from leafgrade.similar_model import SimilarFile
from leafgrade.similarity.fingerprints import Fingerprint
from leafgrade.similarity.matching import Match


class Work(Struct, frozen=True, eq=False):
    """One submission."""

    file: SimilarFile
    owner: str  # the same for all of a student's attempts
    people: frozenset[str]  # it is never matched with another work of any of these
    fingerprint: Fingerprint
    wrong_outputs: str = ""


class WorkPair(NamedTuple):
    one: Work
    other: Work
    closeness: float
    function: str = ""


def pairs_of(matches: Iterable[Match], copies: list[list[Work]]) -> Iterator[WorkPair]:
    """`copies` has the works of each solution. A work is paired with only a few of them."""
    kinds = [_by_kind(works) for works in copies]
    for match in matches:
        for here, there in dict.fromkeys([(match.one, match.other), (match.other, match.one)]):
            for work in (work for work in copies[here] if work.file.origin != "outside"):
                for kind in (work.file.text, work.file.code, "counts", "attempt", "outside"):
                    others = (w for w in kinds[there].get(kind, ()) if not w.people & work.people)
                    if other := next(others, None):
                        yield WorkPair(other, work, match.closeness, match.function)


def _by_kind(works: list[Work]) -> dict[str, list[Work]]:
    kinds = defaultdict(list)
    for work in works:
        for kind in work.file.text, work.file.code, work.file.origin:
            kinds[kind].append(work)
    return kinds


def joined(pairs: Iterable[WorkPair]) -> list[list[WorkPair]]:
    """For each group of students that the pairs connect, the closest pairs that do so.

    So a file that does not count is shown only if it is closer than the one that does.
    """
    group_of: dict[str, list[str]] = {}
    kept, shown = [], set[Work]()
    for pair in sorted(pairs, key=_closest_first):
        works = pair.one, pair.other
        smaller, larger = sorted((group_of.setdefault(w.owner, [w.owner]) for w in works), key=len)
        if smaller is not larger:
            larger += smaller
            group_of.update(dict.fromkeys(smaller, larger))
        elif all(work in shown or work.file.origin != "counts" for work in works):
            continue
        kept.append(pair)
        shown.update(works)
    groups = defaultdict(list)
    for pair in kept:
        groups[group_of[pair.one.owner][0]].append(pair)
    return list(groups.values())


def _closest_first(pair: WorkPair) -> tuple[object, ...]:
    one, other = pair.one.file, pair.other.file
    differs = one.code != other.code, one.text != other.text
    uncounted = (one.origin != "counts") + (other.origin != "counts")
    # Attempts go before texts, so that a new comment does not bring the old file into view.
    return bool(pair.function), -pair.closeness, differs[0], uncounted, differs[1]
