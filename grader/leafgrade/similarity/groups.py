"""Joins matching files into groups, and words the evidence for each."""

from collections import Counter
from collections.abc import Callable

from leafgrade.model import Row, SimilarFile, SimilarGroup
from leafgrade.similarity.fingerprints import Fingerprint, Reader
from leafgrade.similarity.matching import Matcher, Work

REFERENCE = "reference"


def similar_groups(
    rows: list[Row], source_of: Callable[[str], bytes], skeleton: bytes, reference_digest: str
) -> list[SimilarGroup]:
    """Copies of the reference first, then the closest groups."""
    reader = Reader(skeleton, source_of(reference_digest))

    def work(srn: str, digest: str, wrong_outputs: str = "") -> Work:
        return Work(srn, digest, reader.fingerprint(source_of(digest)), wrong_outputs)

    def shown(members: list[Work], runs: Fingerprint) -> tuple[SimilarFile, ...]:
        return tuple(
            SimilarFile(m.srn, m.digest, reader.lines_holding(source_of(m.digest), runs))
            for m in members
        )

    works = [work(r.srn, r.digest, r.result.wrong_outputs) for r in rows if r.digest and r.result]
    matcher = Matcher(works)
    groups = []

    reference = work(REFERENCE, reference_digest)
    copies = matcher.copies_of(reference.fingerprint)
    if copies:
        files = shown([reference, *(works[position] for position in copies)], reference.fingerprint)
        held = f"Each holds {_at_least(min(copies.values()))} of the reference solution."
        groups.append(SimilarGroup(files, (held,)))

    for positions, share in _joined(matcher):
        if not copies.keys() >= set(positions):
            members = [works[position] for position in positions]
            elsewhere = _shared_runs(members, matcher)
            others = len(works) - len(members)
            unusual = frozenset(run for run, count in elsewhere.items() if count <= others / 2)
            evidence = _code_evidence(members, share, elsewhere) + _output_evidence(
                members, matcher
            )
            groups.append(SimilarGroup(shown(members, unusual), tuple(evidence)))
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


def _code_evidence(members: list[Work], share: float, elsewhere: dict[int, int]) -> list[str]:
    if len({member.fingerprint for member in members}) == 1:
        overlap = "They are the same apart from names, comments and layout."
    else:
        overlap = (
            f"Each matches another in {_at_least(share)} of the shorter one's code,"
            " with unusual code counting most."
        )
    fewest = min(elsewhere.values())
    rarest = sum(count == fewest for count in elsewhere.values())
    where = f"just {fewest:,} of the other files" if fewest else "no other file"
    return [
        overlap,
        f"They share {len(elsewhere):,} short runs of code, {rarest:,} found in {where}.",
    ]


def _output_evidence(members: list[Work], matcher: Matcher) -> list[str]:
    outputs = Counter(member.wrong_outputs for member in members if member.wrong_outputs)
    sentences = []
    for digest, count in outputs.most_common():
        if count > 1:
            who = "They" if count == len(members) else f"{count:,} of them"
            others = len(matcher.same_outputs[digest]) - count
            also = f"so do {others:,} of the other files" if others else "no other file does"
            sentences.append(f"{who} give identical wrong outputs; {also}.")
    return sentences


def _at_least(share: float) -> str:
    return "all" if share >= 1 else f"at least {int(share * 100)}%"
