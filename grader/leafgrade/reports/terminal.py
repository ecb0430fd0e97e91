"""The class summary and the marks that moved, as lines of text."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from leafgrade.model import Changes, HintsFound, Row, Standings
from leafgrade.reports.hints import near_misses
from leafgrade.reports.notes import row_note, sentence
from leafgrade.reports.overview import Overview, overview_of
from leafgrade.reports.shell import command
from leafgrade.reports.text import counted, number

_MOST_MISTAKES = 5
_MOST_DECISIONS = 10
_BAR_WIDTH = 20


class Section(NamedTuple):
    title: str
    lines: list[str]  # with none, the section is not shown


def grade_summary(changes: Changes, out: Path) -> Iterator[str | Section]:
    standings, overview = changes.standings, overview_of(changes.standings)
    yield f"Graded {counted(changes.graded, 'new or changed file')}."
    yield _moves(changes)
    yield Section(standings.lab.title, _totals(standings, overview))
    yield Section("Pass rate by topic", _pass_rates(overview))
    yield Section("Commonest mistakes", _mistakes(overview))
    yield Section("Needs your decision", _decisions(overview, standings.out))
    written = {"marks": "marks.csv", "class report": "index.html", "for students": "feedback"}
    yield Section("Written", [f"{what:<13} {out / name}" for what, name in written.items()])
    yield ""
    results = (row.result for row in standings.rows if row.result)
    if any(result.awaits_hints for result in results):
        yield f"To point students at their wrong lines: {command('hints', '--out', standings.out)}"
    yield f"To go through the class in a browser: {command('review', '--out', standings.out)}"
    yield from (f"\n{sentence(notice)}" for notice in changes.notices)


def hints_summary(found: HintsFound) -> Iterator[str | Section]:
    standings = found.changes.standings
    every = [row.hints for row in standings.rows if row.hints]
    small = sum(bool(hints.small_steps) for hints in every)
    none = sum(not hints.steps for hints in every)
    yield f"Searched {counted(found.searched, 'new or changed file')}. No mark was changed."
    counts = [
        (small, "gain marks when a few lines are mended"),
        (len(every) - small - none, "need a function written, or written anew"),
        (none, "are blank, or have no mend that was found"),
    ]
    title = f"Of {counted(len(every), 'student')} whose code lost marks"
    yield Section(title, [f"{count:5,}  {words}" for count, words in counts if count])
    yield Section(
        f"Not searched, so run this again: {len(found.failed_searches):,}",
        found.failed_searches[:10],
    )
    if every:
        yield f"\nThe hints are in {Path(standings.out, 'feedback')} and in marks.csv."
    if near := near_misses(standings.rows, standings.points):
        review = command("review", "--out", standings.out)
        yield f"One slip from a good mark: {len(near):,}. To give credit: {review}"


def changes_made(changes: Changes) -> Iterator[str | Section]:
    yield from map(sentence, changes.notices)
    yield _moves(changes)


def _moves(changes: Changes) -> Section:
    lines = [f"{before.srn}: {_mark(before)} -> {_mark(now)}" for before, now in changes.moved]
    return Section(f"Marks that moved: {len(lines):,}", lines)


def _mark(row: Row | None) -> str:
    if row is None:
        return "no row"
    if row.subtotal is not None:
        return f"{row.subtotal:g} so far"
    if row.score is None:
        return row.status
    return f"{row.score:g}" if row.status == "graded" else f"{row.score:g} ({row.status})"


def _totals(standings: Standings, overview: Overview) -> list[str]:
    statuses = ", ".join(f"{count:,} {status}" for status, count in overview.statuses.items())
    lines = ["This class is made up."] if standings.made_up else []
    lines.append(f"{counted(len(standings.rows), 'student')}: {statuses or 'nothing to grade'}")
    if overview.mean is not None:
        lines.append(
            f"Mean {number(overview.mean)} and median {number(overview.median)}"
            f" out of {number(overview.max_score)}; {overview.full_marks:,} with full marks"
        )
    if overview.unmarked:
        lines.append(f"{counted(overview.unmarked, 'row')} to mark by hand")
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


def _decisions(overview: Overview, out: str) -> list[str]:
    shown = overview.decisions[:_MOST_DECISIONS]
    lines = [f"{row.srn}: {row_note(row, out)}" for row in shown]
    if more := len(overview.decisions) - len(lines):
        lines.append(f"and {more:,} more in the class report")
    return lines
