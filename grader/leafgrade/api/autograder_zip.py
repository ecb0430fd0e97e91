"""Builds Gradescope's autograder zip: two scripts, the kit, one lab and its settings."""

import io
import zipfile
from collections.abc import Iterator
from datetime import datetime
from importlib import metadata
from pathlib import Path

import msgspec

from leafgrade import settings as settings_file
from leafgrade.api.choose_lab import lab_for_folder
from leafgrade.authoring.packages import package_named
from leafgrade.course.course import Course
from leafgrade.course.lab_files import LabFiles
from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.errors import UserError
from leafgrade.gradebook.outputs import write_atomically
from leafgrade.gradebook.store import Gradebook, holds_gradebook
from leafgrade.reports.gradescope import unfinished
from leafgrade.runtime.imports import is_standard

MANIFEST = "leafgrade.json"
_KIT = Path(__file__).parents[1]
_SCRIPTS = ("setup.sh", "run_autograder")


class Manifest(msgspec.Struct, frozen=True):
    lab: str
    due: datetime | None  # with the time zone of the TA's machine
    parts_by_lab: dict[str, list[str]]  # of the whole course, though the zip holds one lab


def write_autograder(
    target: Path, out: Path, lab: str | None, course: Path | None
) -> tuple[str, Path | None, float]:
    """Returns the lab, the settings file if the output folder has one, and the maximum mark."""
    if target.exists() and not (
        zipfile.is_zipfile(target) and zipfile.Path(target, MANIFEST).exists()
    ):
        raise UserError(f"{target} exists, and is no autograder of ours. Choose another name.")
    if holds_gradebook(out):
        with Gradebook.read(out) as book:
            loaded = lab_for_folder(book, lab, course or book.course, [], [])
    else:
        loaded = Course(course).lab(lab)
    path = out / settings_file.FILE_NAME
    settings = settings_file.read(path, loaded.info)
    text = path.read_bytes() if path.exists() else settings_file.default_text(loaded.info).encode()
    write_atomically(target, _zip(loaded, text, settings.due))
    return loaded.info.name, path if path.exists() else None, settings.max_for_code


def _zip(lab: LoadedLab, settings_text: bytes, due: datetime | None) -> bytes:
    scripts = _KIT / "platforms" / "gradescope_scripts"
    files = {name: (scripts / name).read_text("utf-8").encode() for name in _SCRIPTS}
    files |= {
        MANIFEST: msgspec.json.encode(
            Manifest(lab.info.name, due and due.astimezone(), lab.parts_by_lab)
        ),
        settings_file.FILE_NAME: settings_text,
        "requirements.txt": "".join(f"{line}\n" for line in _requirements(lab)).encode(),
        "unfinished.json": msgspec.json.encode(unfinished()),
    }
    for path in _files_in(_KIT, but=[_KIT / "default_course"]):
        files[f"kit/leafgrade/{path.relative_to(_KIT).as_posix()}"] = path.read_bytes()
    for path in _lab_files(lab):
        files[f"course/{path.relative_to(lab.files.course).as_posix()}"] = path.read_bytes()
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, even when built on Windows, so that the modes count
            entry.external_attr = (0o100755 if name in _SCRIPTS else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def _files_in(folder: Path, but: list[Path]) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path not in but and not path.name.startswith((".", "__pycache__")):
            yield from _files_in(path, but) if path.is_dir() else [path]


def _lab_files(lab: LoadedLab) -> Iterator[Path]:
    files = lab.files
    yield from (LabFiles(files.course, name).reference for name in (files.name, *lab.given))
    if files.probes.parent.exists():
        yield from _files_in(files.probes.parent, but=[])
    yield from _files_in(files.topics.parent, but=[files.right_solutions, files.wrong_solutions])


def _requirements(lab: LoadedLab) -> Iterator[str]:
    yield from (line for line in metadata.requires("leafgrade") or () if "extra ==" not in line)
    for package in dict.fromkeys([package_named("numpy"), *lab.declared.installed]):
        if package.pip_name:
            # This machine's version, or the nearest that the image's Python can have.
            yield f"{package.pip_name}<={metadata.version(package.pip_name).partition('+')[0]}"
        elif not is_standard(package.module.partition(".")[0]):
            raise UserError(
                f"The lab allows {package.module}. Install it with pip, and export again."
            )
