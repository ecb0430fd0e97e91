"""Reads the folders that `similar --against` names. Nothing in them is changed or run."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from leafgrade import settings as settings_file
from leafgrade.api.loose_files import class_at
from leafgrade.api.marks import whole_class
from leafgrade.course.course import Course
from leafgrade.errors import UserError
from leafgrade.gradebook.database import FILE_NAME
from leafgrade.gradebook.store import Gradebook, holds_gradebook
from leafgrade.gradebook.whole_class import WholeClass
from leafgrade.model import Result
from leafgrade.settings import Settings


class OtherClass(NamedTuple):
    folder: Path
    everyone: WholeClass
    results: dict[str, Result] | None  # None for plain files, which were never graded


def other_classes(
    paths: Sequence[Path], book: Gradebook, settings: Settings
) -> Iterator[tuple[Path, list[OtherClass]]]:
    for path in paths:
        if not os.path.exists(path):
            raise UserError(
                f"{path} does not exist. After --against, give output folders, or folders or zips "
                "of files."
            )
        if path.samefile(book.out):
            raise UserError(f"{path} is the output folder itself. Leave it out of --against.")
    for path in {path.resolve(): path for path in paths}.values():
        yield path, [_graded(path)] if holds_gradebook(path) else _plain(path, book, settings)


def _graded(folder: Path) -> OtherClass:
    """From a copy, since SQLite writes beside a file to read it, and an old format is migrated."""
    with tempfile.TemporaryDirectory() as scratch:
        for name in FILE_NAME, f"{FILE_NAME}-wal", settings_file.FILE_NAME:
            if (folder / name).is_file():
                shutil.copyfile(folder / name, Path(scratch, name))
        try:
            Gradebook.verify(Path(scratch))
            with Gradebook.read(Path(scratch)) as book:
                contents = {f.digest: book.content(f.digest) for f in book.files() if f.digest}
                everyone = whole_class(book, book.read_settings(), contents.__getitem__)
                return OtherClass(folder, everyone, book.results())
        except UserError as error:
            raise UserError(str(error).replace(scratch, str(folder))) from error


def _plain(path: Path, book: Gradebook, settings: Settings) -> list[OtherClass]:
    """Its files as `grade` would take them in, and any output folders that lie among them."""
    inner: list[Path] = []

    def is_output(folder: str) -> bool:
        if holds_gradebook(folder) and not book.out.samefile(folder):
            inner.append(path / os.path.relpath(folder, whole_path))
        return holds_gradebook(folder)

    whole_path, lab = path.resolve(), Course(book.course).lab(book.lab.name)
    everyone = class_at(whole_path, lab, settings, skips=is_output)
    return [OtherClass(path, everyone, None), *map(_graded, inner)]
