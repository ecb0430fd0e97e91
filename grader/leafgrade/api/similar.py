"""Finds groups of files to look at, and adds them to the class report."""

from pathlib import Path

from leafgrade.api.marks import ClassMarks, catch_up, whole_class
from leafgrade.course.course import Course
from leafgrade.gradebook.store import Gradebook
from leafgrade.gradebook.whole_class import Rows
from leafgrade.model import Changes
from leafgrade.reports.similar import worded
from leafgrade.similarity.groups import similar_groups


def similar(out: Path) -> Changes:
    with Gradebook.write(out) as book:
        everyone, lab = whole_class(book, book.read_settings()), book.lab
        rows, _ = Rows(everyone, book.results(), left_out=()).now()
        book.save_submissions(everyone.hand_ins.values(), in_place_of=None)
        # Kept with the submissions, so that the class report can show it beside a copy.
        reference = book.add_content(Course(book.course).reference(lab.name).read_bytes())
        book.save_contents()
        groups = similar_groups(rows, lambda d: book.code(d).text, lab.skeleton.encode(), reference)
        book.save_similar(list(map(worded, groups)))
        changes = ClassMarks(book, everyone).publish(book)
    return catch_up(out) or changes
