"""`leafgrade similar`: groups of files to look at, in the terminal and in the class report."""

from pathlib import Path

from leafgrade.course.course import Course
from leafgrade.gradebook.store import Gradebook
from leafgrade.marks.standings import standings
from leafgrade.reports.terminal import print_similar
from leafgrade.similarity.groups import similar_groups
from leafgrade.workflows.publish import publish


def similar(out: Path) -> None:
    with Gradebook.open(out) as book:
        lab = book.lab
        rows = standings(book, book.read_settings()).rows
        # Kept with the submissions, so that the class report can show it beside a copy.
        reference = book.add_source(Course(book.course).reference(lab.name).read_bytes())
        groups = similar_groups(rows, book.source, lab.skeleton.encode(), reference)
        book.save_similar(groups)
        publish(book)
    print_similar(groups, out)
