"""What the comparison of files found."""

from msgspec import Struct


class SimilarFile(Struct, frozen=True):
    srn: str  # or "reference"
    digest: str
    lines: tuple[int, ...]  # those that hold the shared code


class SimilarGroup(Struct, frozen=True):
    """Files that a person should look at together."""

    files: tuple[SimilarFile, ...]
    evidence: tuple[str, ...]  # sentences
