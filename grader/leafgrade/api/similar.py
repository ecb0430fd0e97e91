"""Finds groups of files to look at, and writes them to similar.csv and the class report."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from leafgrade.api.marks import ClassMarks, caught_up
from leafgrade.api.other_folders import other_classes
from leafgrade.api.similar_files import FilesToCompare
from leafgrade.course.course import Course
from leafgrade.gradebook.store import Gradebook
from leafgrade.intake.members import storable
from leafgrade.model import Changes
from leafgrade.reports.similar import SimilarReport
from leafgrade.reports.similar_evidence import worded
from leafgrade.runtime.student_code import modules_imported
from leafgrade.similar_model import Comparison
from leafgrade.similarity.fingerprints import Reader
from leafgrade.similarity.groups import Grouping


class Compared(NamedTuple):
    changes: Changes
    report: SimilarReport
    left_out: list[str]  # folders that the run before named, and this one did not


def similar(out: Path, against: Sequence[Path] = ()) -> Compared:
    with Gradebook.write(out) as book:
        course, skeleton = Course(book.course), book.lab.skeleton.encode()
        earlier_labs = map(course.reference, sorted(modules_imported(skeleton)))
        reader = Reader(skeleton, [path.read_bytes() for path in earlier_labs if path.is_file()])
        marks = ClassMarks.of(book)

        files = FilesToCompare(reader, marks, course.reference(book.lab.name).read_bytes())
        for path, classes in other_classes(against, book, marks.settings):
            files.add_from_outside(path, classes)
        groups = Grouping(files.works, files.reference, reader, files.source_of).groups()

        before, named = (
            book.comparison(),
            tuple(storable(os.path.abspath(path)) for path in against),
        )
        files.keep_in(book, [file for group in groups for file in group.files])
        comparison = Comparison(len(files.works), named, files.not_compared())
        book.save_similar(list(map(worded, groups)), comparison)
        marks.read_similar(book)
        changes = marks.publish(book)
    left_out = [folder for folder in before.against if folder not in named] if before else []
    return Compared(caught_up(out, changes), marks.similar.report, left_out)
