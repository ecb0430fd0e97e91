"""Finds the solution among what one student uploaded."""

import re
from pathlib import Path

from leafgrade.export.gradescope import results
from leafgrade.gradebook.store import digest_of
from leafgrade.intake.entry import Entry
from leafgrade.intake.outline import Outline
from leafgrade.intake.scan import Scan
from leafgrade.model import LabInfo

_MOST_NAMED = 10


class NoSingleFile(Exception):
    def __init__(self, told: results.Json) -> None:
        self.results = told


def solution_in(folder: Path, lab: LabInfo, srn_pattern: re.Pattern[str]) -> tuple[str, bytes]:
    """Its name and bytes. Gradescope knows whose it is, so the name only breaks a tie."""
    outline = Outline(lab.skeleton)
    sources: dict[str, bytes] = {}

    def keep(data: bytes) -> str:
        sources[digest := digest_of(data)] = data
        return digest

    def promise(entry: Entry) -> tuple[bool, bool, bool]:
        source = sources[entry.digest]
        named = bool(srn_pattern.search(entry.file.rpartition("/")[2]))
        return outline.fits(source), not outline.is_blank(source), named

    entries = list(Scan(folder, lab, srn_pattern, keep).entries(lambda _: False))
    code = {entry: promise(entry) for entry in entries if entry.kind == "code"}
    top = max(code.values(), default=None)
    best = list({entry.digest: entry for entry in code if code[entry] == top}.values())
    refused = [entry for entry in entries if entry.kind == "refused"]
    if refused and not (top and all(top[:2])):
        reason = f"{_name(refused[0])} was not read: {refused[0].reason}. Submit your .py file."
        raise NoSingleFile(results.undecided(reason))
    if len(best) == 1:
        return _name(best[0]), sources[best[0].digest]
    if best:
        names = ", ".join(map(_name, best[:_MOST_NAMED]))
        reason = f"Any of these could be your solution: {names}. Submit again with only one."
        raise NoSingleFile(results.undecided(reason))
    seen = [f"{_name(entry)}: {entry.reason}" for entry in entries if entry.kind != "litter"]
    lines = ["There is no .py file to grade. Submit again with your solution.", *seen[:_MOST_NAMED]]
    raise NoSingleFile(results.nothing_to_grade("\n".join(lines)))


def _name(entry: Entry) -> str:
    return entry.file.partition("/")[2][-200:]
