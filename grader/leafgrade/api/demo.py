"""Writes a made-up class, to be graded."""

from pathlib import Path

from leafgrade.course.course import Course
from leafgrade.course.made_up_class import made_up_class
from leafgrade.errors import UserError
from leafgrade.gradebook.store import Gradebook, holds_gradebook

CLASS_SIZE = 60


def write_demo_class(out: Path) -> Path:
    """Returns its folder."""
    lab, folder = Course(None).lab(None), out / "made-up-class"
    files = dict(made_up_class(lab, CLASS_SIZE))
    if holds_gradebook(out):
        with Gradebook.write(out, create=True) as book:
            # The demo may run unconfined, so it must never meet a stranger's file.
            if any(Path(file.path).name not in files for file in book.files()) or (
                book.last and not book.last.made_up
            ):
                raise UserError(f"{out} holds a real class. Choose another folder with --out.")
    if strangers := sorted({path.name for path in folder.glob("*")} - set(files)):
        raise UserError(f"{folder} holds {strangers[0]}. Choose another folder with --out.")
    folder.mkdir(parents=True, exist_ok=True)
    for name, source in files.items():
        (folder / name).write_bytes(source)
    return folder
