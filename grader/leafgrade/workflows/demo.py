"""`leafgrade demo`: grades a made-up class."""

from pathlib import Path

from leafgrade.course.course import Course
from leafgrade.course.made_up_class import made_up_class
from leafgrade.errors import UserError
from leafgrade.gradebook.store import Gradebook, holds_gradebook
from leafgrade.sandbox.confinement import for_own_files
from leafgrade.workflows.grade import grade

CLASS_SIZE = 60


def demo(out: Path) -> None:
    lab, folder = Course(None).lab(None), out / "made-up-class"
    files = dict(made_up_class(lab, CLASS_SIZE))
    if holds_gradebook(out):
        with Gradebook.open(out, create=True) as book:
            # The demo may run unconfined, so it must never meet a stranger's file.
            if any(Path(entry.file).name not in files for entry in book.entries()) or (
                book.last and not book.last.made_up
            ):
                raise UserError(f"{out} holds a real class. Choose another folder with --out.")
    if strangers := sorted({path.name for path in folder.glob("*")} - set(files)):
        raise UserError(f"{folder} holds {strangers[0]}. Choose another folder with --out.")
    folder.mkdir(parents=True, exist_ok=True)
    for name, source in files.items():
        (folder / name).write_bytes(source)
    print(f"Wrote {CLASS_SIZE} made-up submissions to {folder}.")
    grade([folder], out, None, None, None, None, for_own_files(), made_up=True)
