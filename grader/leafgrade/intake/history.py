"""Adds what a scan found to what earlier runs found. No version of a submission is forgotten."""

from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from leafgrade.intake.file import File
from leafgrade.intake.members import as_text


def merge(known: list[File], scans: Mapping[Path, list[File]], run: int) -> list[File]:
    """The class's files, given all that now lies at each scanned path."""
    present = {_version(file): file for found in scans.values() for file in found}
    earlier = {_version(file): file for file in known}
    new_ids = count(max((file.id for file in known), default=0) + 1)
    merged = []
    for version, file in present.items():
        if old := earlier.get(version):
            late = old.late if file.late is None else file.late  # a worksheet may have said
            merged.append(replace(file, id=old.id, first_run=old.first_run, late=late))
        else:
            merged.append(replace(file, id=next(new_ids), first_run=run))
    absent = [file for version, file in earlier.items() if version not in present]
    filled = {place for location, _, _ in present for place in _places(location)} if absent else ()
    scanned = {as_text(path.as_posix()) for path in scans}
    for file in absent:
        if scanned.isdisjoint(_places(file.location)):
            merged.append(file)
        # With no bytes to keep, a file stays only as the last sign that someone handed in.
        elif file.digest or (file.kind != "system" and file.location not in filled):
            merged.append(replace(file, gone_run=file.gone_run or run))
    return sorted(merged, key=lambda file: file.id)


def lies_in(file: File, path: Path) -> bool:
    return as_text(path.as_posix()) in _places(file.location)


def _version(file: File) -> tuple[str, str, str]:
    """A Gradescope group's members share a file. Elsewhere, its name says who handed it in."""
    return file.location, file.digest, file.account if file.platform == "gradescope" else ""


def _places(location: str) -> Iterator[str]:
    """The location, and each folder or zip that holds it."""
    while location:
        yield location
        location = location.rpartition("/")[0]
