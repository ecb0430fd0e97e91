"""Finds groups of files to look at, and adds them to the class report."""

from pathlib import Path

from leafgrade.api.marks import is_up_to_date, update_marks, whole_class
from leafgrade.course.course import Course
from leafgrade.gradebook.store import Gradebook
from leafgrade.model import Changes
from leafgrade.reports.similar import worded
from leafgrade.similarity.groups import similar_groups


def similar(out: Path) -> Changes:
    with Gradebook.write(out) as book:
        everyone, lab = whole_class(book, book.read_settings()), book.lab
        rows, _ = everyone.rows(book.results())
        book.save_submissions(everyone.hand_ins.values())
        # Kept with the submissions, so that the class report can show it beside a copy.
        reference = book.add_content(Course(book.course).reference(lab.name).read_bytes())
        groups = similar_groups(rows, lambda d: book.code(d).text, lab.skeleton.encode(), reference)
        book.save_similar(list(map(worded, groups)))
        return update_marks(book, everyone, rewrite_all=not is_up_to_date(book))
