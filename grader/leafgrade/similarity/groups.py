"""Joins matching files into groups, with the evidence for each."""

from collections import Counter
from collections.abc import Callable

from msgspec import Struct

from leafgrade.model import Row
from leafgrade.similar_model import SimilarFile
from leafgrade.similarity.fingerprints import Fingerprint, Reader
from leafgrade.similarity.matching import Matcher, Work

REFERENCE = "reference"


class Group(Struct, frozen=True):
    files: tuple[SimilarFile, ...]
    share: float  # of the weakest match
    identical: bool = False
    other_holders: list[int] = []  # for each shared run, how many files outside the group have it
    wrong_alike: list[tuple[int, int]] = []  # members, and other files, with one wrong output


def similar_groups(
    rows: list[Row], source_of: Callable[[str], bytes], skeleton: bytes, reference_digest: str
) -> list[Group]:
    """Copies of the reference first, then the closest groups."""
    reader = Reader(skeleton, source_of(reference_digest))

    def work(srn: str, digest: str, wrong_outputs: str = "") -> Work:
        return Work(srn, digest, reader.fingerprint(source_of(digest)), wrong_outputs)

    def shown(members: list[Work], runs: Fingerprint) -> tuple[SimilarFile, ...]:
        return tuple(
            SimilarFile(m.srn, m.digest, reader.lines_holding(source_of(m.digest), runs))
            for m in members
        )

    # The members of a team share one file, and the first of them stands for all.
    graded = {
        (r.file, r.digest): (r.srn, r.result) for r in reversed(rows) if r.digest and r.result
    }
    works = [
        work(srn, d, result.wrong_outputs) for (_, d), (srn, result) in reversed(graded.items())
    ]
    matcher = Matcher(works)
    groups = []

    reference = work(REFERENCE, reference_digest)
    copies = matcher.copies_of(reference.fingerprint)
    if copies:
        files = shown([reference, *(works[position] for position in copies)], reference.fingerprint)
        groups.append(Group(files, min(copies.values())))

    for positions, share in _joined(matcher):
        if not copies.keys() >= set(positions):
            members = [works[position] for position in positions]
            elsewhere = _shared_runs(members, matcher)
            others = len(works) - len(members)
            unusual = frozenset(run for run, count in elsewhere.items() if count <= others / 2)
            groups.append(
                Group(
                    shown(members, unusual),
                    share,
                    identical=len({member.fingerprint for member in members}) == 1,
                    other_holders=list(elsewhere.values()),
                    wrong_alike=_wrong_alike(members, matcher),
                )
            )
    return groups


def _joined(matcher: Matcher) -> list[tuple[list[int], float]]:
    """Each set of files that matches connect, and the weakest match that it needs."""
    group_of = [[position] for position in range(len(matcher.works))]
    weakest: dict[int, float] = {}  # by a group's first member
    for one, other, share in sorted(matcher.matches(), key=lambda match: -match[2]):
        smaller, larger = sorted((group_of[one], group_of[other]), key=len)
        if smaller is not larger:
            larger += smaller
            for position in smaller:
                group_of[position] = larger
            weakest.pop(smaller[0], None)
            weakest[larger[0]] = share
    groups = [(sorted(group_of[first]), share) for first, share in weakest.items()]
    return sorted(groups, key=lambda group: (-group[1], group[0]))


def _shared_runs(members: list[Work], matcher: Matcher) -> dict[int, int]:
    """The runs that two or more members hold, and how many files outside the group do."""
    held = Counter(run for member in members for run in member.fingerprint)
    return {run: len(matcher.holders[run]) - count for run, count in held.items() if count > 1}


def _wrong_alike(members: list[Work], matcher: Matcher) -> list[tuple[int, int]]:
    outputs = Counter(member.wrong_outputs for member in members if member.wrong_outputs)
    shared = [(digest, count) for digest, count in outputs.most_common() if count > 1]
    return [(count, len(matcher.same_outputs[digest]) - count) for digest, count in shared]
