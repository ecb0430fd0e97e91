"""Two files function by function, with the lines that they share."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from leafgrade.reports.listing import Line, marked
from leafgrade.runtime.student_code import StudentCode
from leafgrade.similarity.fingerprints import Reader
from leafgrade.similarity.source import python_of


class Beside(NamedTuple):
    name: str  # of one of the lab's functions; empty for all the students' own
    sides: list[list[tuple[Line, bool]]]  # each line, with whether it is shared


def by_function(left: StudentCode, right: StudentCode, skeleton: str) -> list[Beside]:
    reader = Reader(skeleton.encode())
    sources = [python_of(code) for code in (left, right)]
    both = np.intersect1d(
        reader.fingerprint(sources[0]).traits, reader.fingerprint(sources[1]).traits
    )
    found: dict[str, list[list[tuple[Line, bool]]]] = defaultdict(lambda: [[], []])
    for side, (code, source) in enumerate(zip((left, right), sources)):
        numbers: dict[str, list[int]] = defaultdict(list)
        for name, span in reader.own_code.spans(source):
            numbers[name if name in reader.own_code.asked_for else ""] += span
        shared = reader.lines_holding(source, both)
        for name, own in numbers.items():
            found[name][side] = list(marked(code, own, shared))
    order = [*reader.own_code.asked_for, ""]
    return [Beside(name, found[name]) for name in order if name in found]
