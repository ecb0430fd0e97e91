"""The evidence for a group of similar files."""

from collections.abc import Iterator

from leafgrade.similar_model import SimilarGroup
from leafgrade.similarity.groups import Group


def worded(group: Group) -> SimilarGroup:
    return SimilarGroup(group.files, tuple(_evidence(group)), group.pairs)


def _evidence(group: Group) -> Iterator[str]:
    if group.files[0].origin == "reference":
        yield "Each holds nearly all of the reference solution."
        return
    fewest = min(group.other_holders)
    where = f"just {fewest:,} of the other files" if fewest else "no other file"
    yield (
        f"They share {len(group.other_holders):,} small pieces of code, "
        f"{group.other_holders.count(fewest):,} found in {where}."
    )
    for members, others in group.wrong_alike:
        who = "They" if members == len(group.files) else f"{members:,} of them"
        also = f"so do {others:,} of the other files" if others else "no other file does"
        yield f"{who} give identical wrong outputs; {also}."
