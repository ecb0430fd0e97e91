"""The class summary, the list of similar files and the progress bar."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from leafgrade.model import SimilarGroup, Standings
from leafgrade.reports.overview import Overview, overview_of
from leafgrade.reports.text import counted, number, safe

__all__ = ["print_similar", "print_summary", "progress", "safe"]

T = TypeVar("T")

_MOST_MISTAKES = 5
_MOST_DECISIONS = 10
_BAR_WIDTH = 20


def progress(items: Iterable[T], total: int, label: str) -> Iterator[T]:
    """The items, with a bar while they pass if a person is watching."""
    if not (total and sys.stdout.isatty()):
        yield from items
        return
    from rich.progress import MofNCompleteColumn, Progress

    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), transient=True) as bar:
        yield from bar.track(items, total=total, description=label)


def print_summary(standings: Standings, out: Path) -> None:
    overview = overview_of(standings)
    _print_section(standings.lab.title, _totals(standings, overview))
    _print_section("Pass rate by topic", _pass_rates(overview))
    _print_section("Commonest mistakes", _mistakes(overview))
    _print_section("Needs your decision", _decisions(overview))
    _print_section(
        "Written",
        [
            f"marks         {out / 'marks.csv'}",
            f"class report  {out / 'index.html'}",
            f"for students  {out / 'feedback'}",
        ],
    )


def print_similar(groups: list[SimilarGroup], out: Path) -> None:
    for group in groups:
        _print_section(", ".join(file.srn for file in group.files), list(group.evidence))
    if groups:
        _print_section(
            f"{counted(len(groups), 'group')} to look at",
            [
                "Likeness is not proof of copying. No mark was changed.",
                f"See them side by side in {out / 'index.html'}",
            ],
        )
    else:
        print("No files share enough unusual code to need a look.")


def _print_section(title: str, lines: list[str]) -> None:
    if not lines:
        return
    if sys.stdout.isatty():
        from rich.console import Console

        Console().out(f"\n{safe(title)}", style="bold", highlight=False)
    else:
        print(f"\n{safe(title)}")
    for line in lines:
        print("  " + safe(line).replace("\n", " "))


def _totals(standings: Standings, overview: Overview) -> list[str]:
    statuses = ", ".join(f"{count:,} {status}" for status, count in overview.statuses.items())
    lines = ["This class is made up."] if standings.made_up else []
    lines.append(f"{counted(len(standings.rows), 'student')}: {statuses or 'nothing to grade'}")
    if overview.mean is not None:
        lines.append(
            f"Mean {number(overview.mean)} and median {number(overview.median)}"
            f" out of {number(overview.max_score)}; {overview.full_marks:,} with full marks"
        )
    if standings.ignored:
        lines.append(f"{counted(len(standings.ignored), 'file')} ignored; the report says why")
    if overview.unconfined:
        lines.append(f"{counted(overview.unconfined, 'file')} graded unconfined")
    return lines


def _pass_rates(overview: Overview) -> list[str]:
    return [
        f"{'#' * (rate.percent * _BAR_WIDTH // 100):.<{_BAR_WIDTH}} {rate.percent:3}%"
        f"  {rate.topic.title}"
        for rate in overview.topics
    ]


def _mistakes(overview: Overview) -> list[str]:
    commonest = overview.mistakes[:_MOST_MISTAKES]
    return [f"{len(common.rows):4}  {common.mistake.title}" for common in commonest]


def _decisions(overview: Overview) -> list[str]:
    lines = [f"{row.srn}: {row.note}" for row in overview.decisions[:_MOST_DECISIONS]]
    if more := len(overview.decisions) - len(lines):
        lines.append(f"and {more:,} more in the class report")
    return lines
