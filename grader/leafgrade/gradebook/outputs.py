"""Writes the output folder's files: whole, only when changed, and never over the TA's own."""

import os
from collections.abc import Iterable
from contextlib import suppress
from itertools import count, islice
from pathlib import Path

from leafgrade.errors import MachineFault, UserError
from leafgrade.gradebook.store import Gradebook
from leafgrade.intake.file import digest_of

_BATCH = 200


def write_atomically(path: Path | str, data: bytes) -> None:
    """A reader, or a crash, finds the old file or the new one and nothing between."""
    folder, name = os.path.split(path)
    partial = os.path.join(folder, f".{name}.partial")
    try:
        with open(partial, "wb") as stream:
            stream.write(data)
        os.replace(partial, path)
    except BaseException as error:
        with suppress(OSError):
            os.unlink(partial)
        if isinstance(error, OSError):
            raise _cannot_write(path, error) from error
        raise


def refuse_to_overwrite(out: Path, paths: Iterable[str], ours: set[tuple[str, str]]) -> None:
    """Stops if one of `paths` is there, and we never wrote a file of that name."""
    written = {path.casefold() for path, _ in ours}
    for path in paths:
        if path.casefold() not in written and os.path.lexists(f"{out}/{path}"):
            raise UserError(
                f"{out / path} was not written by this folder's gradebook, and grading would "
                "overwrite it. Move it away, or choose another folder with --out."
            )


def write_outputs(book: Gradebook, files: Iterable[tuple[str, bytes]]) -> list[tuple[str, str]]:
    """Returns each of these files that the TA had edited, and its new name."""
    kept, folders, files = [], {""}, iter(files)
    try:
        while batch := [(path, digest_of(data), data) for path, data in islice(files, _BATCH)]:
            ours = book.outputs_at(path for path, _, _ in batch)
            versions = {(path, digest) for path, digest, _ in batch}
            # Recorded first, so that after a crash they are not taken for the TA's.
            book.save_outputs(add=versions - ours)
            for path, _, data in batch:
                if (folder := path.rpartition("/")[0]) not in folders:
                    (book.out / folder).mkdir(parents=True, exist_ok=True)
                    folders.add(folder)
                target = f"{book.out}/{path}"
                there = _read(target)
                if there == data:
                    continue
                if there and (path, digest_of(there)) not in ours:
                    kept.append((path, _set_aside(book.out, path)))
                write_atomically(target, data)
            book.save_outputs(remove=ours - versions)
    except OSError as error:
        raise _cannot_write(error.filename or book.out, error) from error
    return kept


def is_edited(book: Gradebook, path: str) -> bool:
    there = _read(f"{book.out}/{path}")
    return bool(there) and (path, digest_of(there or b"")) not in book.outputs_at([path])


def remove_outputs(book: Gradebook, old: set[tuple[str, str]], current: set[str]) -> None:
    """Those of these versions whose path is no longer in use, unless the TA has edited them."""
    stale = {(path, digest) for path, digest in old if path not in current}
    try:
        _remove_stale(book.out, stale, current)
    except OSError as error:
        raise _cannot_write(error.filename or book.out, error) from error
    book.save_outputs(remove=stale)


def _remove_stale(out: Path, old: set[tuple[str, str]], paths: set[str]) -> None:
    spellings = {path.casefold(): path for path in paths} if old else {}
    for path, digest in old:
        if (there := _read(f"{out}/{path}")) is None:
            continue
        twin = spellings.get(path.casefold())
        if twin and (out / twin).samefile(out / path):  # the disk ignores letter case
            continue
        if digest_of(there) == digest and (out / path).resolve().is_relative_to(out.resolve()):
            (out / path).unlink()


def _read(path: str) -> bytes | None:
    try:
        with open(path, "rb", buffering=0) as stream:
            return stream.read()
    except FileNotFoundError:
        return None


def write_keeping_earlier(path: Path, data: bytes) -> Path:
    """A file that is already there gets another name, since it may be the TA's or edited."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and path.read_bytes() != data:
            _set_aside(path.parent, path.name, "old")
    except OSError as error:
        raise _cannot_write(path, error) from error
    write_atomically(path, data)
    return path


def _set_aside(out: Path, path: str, word: str = "edited") -> str:
    stem, suffix = os.path.splitext(path)
    names = (f"{stem}.{word}-{number}{suffix}" for number in count(1))
    name = next(name for name in names if not os.path.lexists(out / name))
    (out / path).rename(out / name)
    return name


def _cannot_write(path: object, error: OSError) -> MachineFault:
    return MachineFault(
        f"Cannot write {path}: {error.strerror}. Check that the disk has room, that you may write "
        "there and that no other program has the file open, then run the same command again."
    )
