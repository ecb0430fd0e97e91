"""The evidence for a group of similar files."""

from collections.abc import Iterator

from leafgrade.model import Standings
from leafgrade.reports.shell import command
from leafgrade.similar_model import SimilarGroup
from leafgrade.similarity.groups import REFERENCE, Group


def worded(group: Group) -> SimilarGroup:
    return SimilarGroup(group.files, tuple(_evidence(group)))


def still_true(groups: list[SimilarGroup], standings: Standings) -> list[SimilarGroup]:
    """Each group without the files that have changed since, if two or more are left."""
    current = {(row.srn, row.digest) for row in standings.rows} if groups else set()
    kept = []
    for group in groups:
        files = tuple(f for f in group.files if f.srn == REFERENCE or (f.srn, f.digest) in current)
        if len(files) == len(group.files):
            kept.append(group)
        elif len(files) > 1:
            caution = (
                f"This was found among {len(group.files):,} files, of which {len(files):,} still"
                f" count. To bring it up to date: `{command('similar', '--out', standings.out)}`"
            )
            kept.append(SimilarGroup(files, (*group.evidence, caution)))
    return kept


def _evidence(group: Group) -> Iterator[str]:
    share = "all" if group.share >= 1 else f"at least {int(group.share * 100)}%"
    if group.files[0].srn == REFERENCE:
        yield f"Each holds {share} of the reference solution."
        return
    if group.identical:
        yield "They are the same apart from names, comments and layout."
    else:
        yield (
            f"Each matches another in {share} of the shorter one's code, with unusual code "
            "counting most."
        )
    fewest = min(group.other_holders)
    where = f"just {fewest:,} of the other files" if fewest else "no other file"
    yield (
        f"They share {len(group.other_holders):,} short runs of code, "
        f"{group.other_holders.count(fewest):,} found in {where}."
    )
    for members, others in group.wrong_alike:
        who = "They" if members == len(group.files) else f"{members:,} of them"
        also = f"so do {others:,} of the other files" if others else "no other file does"
        yield f"{who} give identical wrong outputs; {also}."
