"""What each of the audit's checks reports."""

from collections.abc import Sequence
from typing import NamedTuple


class Check(NamedTuple):
    claim: str
    problems: Sequence[str] = ()  # they speak against it
    doubts: Sequence[str] = ()  # they may, but only the author can tell
    details: Sequence[str] = ()
