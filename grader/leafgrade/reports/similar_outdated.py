"""What is left of a group of similar files when some of them have changed."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from leafgrade.similar_model import SimilarFile, SimilarGroup, SimilarPair


def still_true(
    groups: list[SimilarGroup], is_current: Callable[[SimilarFile], bool], rerun: str
) -> list[SimilarGroup]:
    """Each group without the files that have changed since, if two or more are left."""
    kept = []
    for group in groups:
        files = tuple(filter(is_current, group.files))
        if len(files) == len(group.files):
            kept.append(group)
        elif len({file.srn for file in files}) > 1 and any(file.is_ours for file in files):
            caution = (
                f"This was found among {len(group.files):,} files, of which {len(files):,} still"
                f" count. To bring it up to date: `{rerun}`"
            )
            pairs = tuple(_pairs_among(files, group))
            kept.append(SimilarGroup(files, (*group.evidence, caution), pairs))
    return kept


def _pairs_among(files: tuple[SimilarFile, ...], group: SimilarGroup) -> Iterator[SimilarPair]:
    """Another of its set takes the place of a file that has gone."""
    twins = {file.code: file for file in reversed(files)}
    heirs = {file.key: twins.get(file.code) for file in group.files} | {f.key: f for f in files}
    for pair in group.pairs:
        one, other = heirs[pair.one], heirs[pair.other]
        if one and other and one.srn != other.srn and (one.is_ours or other.is_ours):
            yield replace(pair, one=one.key, other=other.key)
