"""Prints reports. Other people's text cannot drive the terminal."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

import click

from leafgrade.reports.text import safe

T = TypeVar("T")


def show(*reports: Iterable[str | tuple[str, list[str]]]) -> None:
    """A report is made of paragraphs, and of sections: a title with its lines."""
    for part in (part for report in reports for part in report):
        if isinstance(part, str):
            print(safe(part), flush=True)
        elif part[1]:
            click.secho(f"\n{safe(part[0])}", bold=True)
            for line in part[1]:
                print("  " + safe(line).replace("\n", " "))


def with_progress(items: Iterable[T], total: int, doing: str = "Grading") -> Iterator[T]:
    """The items, with a bar while they pass if a person is watching."""
    if not (total and sys.stdout.isatty()):
        yield from items
        return
    from rich.progress import MofNCompleteColumn, Progress

    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), transient=True) as bar:
        yield from bar.track(items, total=total, description=doing)
