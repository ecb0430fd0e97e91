"""What the comparison of files found."""

from typing import Literal

from msgspec import Struct

REFERENCE = "reference"  # in place of an id
# "attempt" is a student's file that does not count, and "outside" comes from `--against`.
Origin = Literal["counts", "attempt", "outside", "reference"]
WhyNot = Literal["not-code", "other-lab", "no-attempt", "blank", "in-part"]


class SimilarFile(Struct, frozen=True, omit_defaults=True):
    srn: str  # or "reference", or a path for a file from outside
    digest: str
    lines: tuple[int, ...] = ()  # those that hold the shared code, if the class report shows it
    origin: Origin = "counts"
    path: str = ""
    text: str = ""  # a digest, equal for identical files
    code: str = ""  # a digest, equal for those that differ only in names, comments and layout

    @property
    def is_ours(self) -> bool:
        return self.origin in ("counts", "attempt")

    @property
    def key(self) -> str:
        """Whose it is and its bytes. An outside folder may be named in another way next time."""
        return f"{'' if self.origin == 'outside' else self.srn}:{self.digest}"


class SimilarPair(Struct, frozen=True, omit_defaults=True):
    one: str  # the key of a file
    other: str
    closeness: int  # percent
    function: str = ""  # if only this one matches; the closeness is then its own


class SimilarGroup(Struct, frozen=True):
    """Files that a person should look at together."""

    files: tuple[SimilarFile, ...]
    evidence: tuple[str, ...]  # sentences
    # The closest first, and just enough to join all the files. Each file's nearest is among them.
    pairs: tuple[SimilarPair, ...] = ()


class NotCompared(Struct, frozen=True, omit_defaults=True):
    file: SimilarFile
    why: WhyNot
    detail: str = ""


class Comparison(Struct, frozen=True):
    """The last run of `similar`."""

    compared: int  # files
    against: tuple[str, ...]  # absolute paths
    not_compared: tuple[NotCompared, ...]


class Look(Struct, frozen=True):
    """Staff have looked at a pair. A changed file has another key, so the mark then lapses."""

    one: str  # the lesser key
    other: str
    made_by: str
    made_at: str


def pair_key(one: str, other: str) -> tuple[str, str]:
    return (one, other) if one < other else (other, one)
