"""What `similar` found, as lines of text."""

from collections.abc import Iterator
from pathlib import Path

from leafgrade.reports.shell import command
from leafgrade.reports.similar import ShownGroup, SimilarReport, name_of, why_not
from leafgrade.reports.terminal import Section
from leafgrade.reports.text import counted, some
from leafgrade.similar_model import SimilarFile

_MOST_NAMES = 20
_MOST_LINES = 20


def similar_summary(
    report: SimilarReport, left_out: list[str], out: Path
) -> Iterator[str | Section]:
    for group in report.groups:
        names = some([file.srn for file in group.files], _MOST_NAMES)
        yield Section(names, [*_capped(list(_closeness(group))), *group.evidence])
    left = report.not_compared
    lines = [f"{_place(each.file.srn, each.file.path)}: {why_not(each)}" for each in left]
    yield Section(f"Not compared: {counted(len(left), 'file')}", _capped(lines))
    compared = counted(report.comparison.compared if report.comparison else 0, "file")
    if report.groups:
        looked = sum(group.looked_at for group in report.groups)
        pairs = counted(sum(len(group.pairs) for group in report.groups), "pair")
        lines = [
            "Likeness is not proof of copying. No mark was changed.",
            f"{out / 'similar.csv'} has {pairs}, {looked:,} marked as looked at.",
            f"The groups are also in {out / 'index.html'}",
            f"To see any pair side by side, and mark it: {command('review', '--out', out)}",
        ]
        yield Section(f"{counted(len(report.groups), 'group')} to look at, of {compared}", lines)
    else:
        yield f"\nCompared {compared}. No files share enough unusual code to need a look."
    if left_out:
        yield f"\nUnlike the last run, this one did not compare with {some(left_out)}."


def _closeness(group: ShownGroup) -> Iterator[str]:
    """The sets, and then the pairs that join them and the other files."""
    for number, same in enumerate(group.sets, 1):
        if len(same.files) == len(group.files) and all(f.origin != "attempt" for f in same.files):
            yield f"They are {same.words}."
        else:
            yield f"Set {number}, {len(same.files):,} files, {same.words}: {_names(same.files)}"
        for files in same.identical:
            yield f"  {len(files):,} of these are identical: {_names(files)}"
    for pair in group.pairs:
        if pair.one.code != pair.other.code:
            looked = "; looked at" if pair.look else ""
            yield f"{name_of(pair.one)} and {name_of(pair.other)}: {pair.words}{looked}"


def _names(files: list[SimilarFile]) -> str:
    return some(list(map(name_of, files)), _MOST_NAMES)


def _place(srn: str, path: str) -> str:
    return srn if srn.endswith(path) else f"{srn} ({path})"


def _capped(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_LINES
    return [*lines[:_MOST_LINES], f"and {more:,} more in similar.csv"] if more > 0 else lines
