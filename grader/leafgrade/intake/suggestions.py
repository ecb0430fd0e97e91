"""Guesses whose a file of no sure owner is. A guess is shown to staff, and decides nothing."""

import difflib
import re
from collections import defaultdict

from leafgrade.intake.file import File
from leafgrade.intake.names import Names, stem
from leafgrade.intake.owners import forms_uploader
from leafgrade.intake.people import People

_MOST_SEARCHES = 200  # past this the roster is for another class, and comparing is slow


class Suggester:
    def __init__(self, absent: list[str], people: People, names: Names) -> None:
        self._absent, self._people, self._names = absent, people, names
        self._unpadded = defaultdict(list)  # a spreadsheet drops the zeros of 00123
        for srn in absent:
            self._unpadded[srn.lstrip("0")].append(srn)
        self._searches = 0

    def for_stranger(self, srn: str, files: list[File]) -> tuple[str, ...]:
        """For an id that is not on the roster."""
        absent = (s for s in self.from_names(files, srn) if s.lstrip("0") in self._unpadded)
        return tuple(absent) or self._nearest(srn.upper())

    def from_names(self, files: list[File], srn: str) -> tuple[str, ...]:
        """By the account's name, or else by the SRNs and absentees' ids in the files' names."""
        found = {forms_uploader(file, self._people) for file in files} - {""}
        for name in () if found else {srn, *(name for file in files for name in file.names)}:
            found |= self._names.srns_in(name)
            for words in (r"[^\W_]{2,}", r"[^\s_-]{3,}"):
                for word in re.findall(words, stem(name).upper()):
                    found.update(self._unpadded.get(word.lstrip("0"), ()))
        return tuple(sorted(found - {srn.upper()}))

    def _nearest(self, srn: str) -> tuple[str, ...]:
        """The absent student whose id is one slip of the finger away, or two in an unlike id."""
        self._searches += 1
        if self._searches > _MOST_SEARCHES:
            return ()
        slips = [other for other in self._absent if _one_slip(srn, other)]
        among, likeness = (slips, 0.7) if slips else (self._absent[:500], 0.84)
        return tuple(difflib.get_close_matches(srn, among, 1, likeness))


def _one_slip(first: str, second: str) -> bool:
    """One character wrong, added or left out, or two neighbours swapped."""
    start = next((n for n, char in enumerate(first) if char != second[n : n + 1]), len(first))
    a, b = first[start:], second[start:]
    return a[1:] in (b, b[1:]) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])
