"""`leafgrade export --gradescope`: builds the autograder zip for one lab."""

import zipfile
from pathlib import Path

from leafgrade import settings
from leafgrade.course.course import Course
from leafgrade.errors import UserError
from leafgrade.export.gradescope.bundle import MANIFEST, autograder_zip
from leafgrade.gradebook.outputs import write_atomically
from leafgrade.gradebook.store import Gradebook, holds_gradebook
from leafgrade.reports.text import number, safe


def write_autograder(target: Path, out: Path, lab: str | None, course: Path | None) -> None:
    """The output folder, if there is one, gives the lab and the settings."""
    if target.exists() and not _is_ours(target):
        raise UserError(f"{target} exists, and is no autograder of ours. Choose another name.")
    if holds_gradebook(out):
        with Gradebook.open(out) as book:
            if lab not in (None, book.lab.name):
                raise UserError(
                    f"{out} holds the lab {book.lab.name}, not {lab}. Choose another folder "
                    "with --out; one that does not exist gives the lab's default settings."
                )
            lab, course = book.lab.name, course or book.course
    loaded = Course(course).lab(lab)
    path = out / settings.FILE_NAME
    chosen = settings.read(path, loaded.info)
    text = path.read_bytes() if path.exists() else settings.default_text(loaded.info).encode()
    write_atomically(target, autograder_zip(loaded, text, chosen.due))
    print(
        safe(
            f"Wrote {target} for the lab {loaded.info.name}, with "
            f"{path if path.exists() else 'the default settings'}.\n"
            f"Set the assignment's autograder points to {number(chosen.max_score)}. "
            "The zip holds the answers: upload it to Gradescope only."
        )
    )


def _is_ours(path: Path) -> bool:
    return zipfile.is_zipfile(path) and zipfile.Path(path, MANIFEST).exists()
