"""The runtime in the user's cache: fetched once, kept, and checked before each use."""

import contextlib
import hashlib
import json
import os
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import platformdirs

from leafgrade.errors import MachineFault
from leafgrade.sandbox.launcher import ProgressBar
from leafgrade.sandbox.wasm import parts, snapshot
from leafgrade.sandbox.wasm.deno import Deno
from leafgrade.sandbox.wasm.download import download

HASHES = "hashes.json"
KEPT_UNUSED = 30 * 24 * 3600  # seconds, for the snapshot of another version of the kit
RENAME_TRIES = 40
STEPS = parts.MEGABYTES + 15  # the rest stand for making the snapshot


class Runtime:
    def __init__(self) -> None:
        cache = platformdirs.user_cache_path("leafgrade", False)
        with contextlib.suppress(OSError):  # `make_ready` tells of that
            cache.mkdir(parents=True, exist_ok=True)
        # Resolved, as the Microsoft Store's Python has the folder elsewhere than it says.
        self.folder = cache.resolve() / parts.FOLDER_NAME
        self.snapshot = self.folder / snapshot.folder_name()

    def make_ready(self, bar: ProgressBar) -> None:
        """Raises `MachineFault` unless it is whole, and holds its canary."""
        if not os.path.exists(self.snapshot):
            try:
                for _ in bar(self._install(), STEPS):
                    pass
            except OSError as error:
                raise MachineFault(
                    f"The wasm sandbox could not be stored in {self.folder.parent} "
                    f"({error.strerror}). Let it write there, with 500 MB free, and run this again."
                ) from None
        self._check(self.folder)
        self._check(self.snapshot)
        Deno(self.folder).check_confinement()
        with contextlib.suppress(OSError):
            self._remove_unused_snapshots()

    def _remove_unused_snapshots(self) -> None:
        os.utime(self.snapshot)
        for other in self.folder.glob("snapshot-*"):
            if other.stat().st_mtime < time.time() - KEPT_UNUSED:
                shutil.rmtree(other)

    def _install(self) -> Iterator[None]:
        steps = 0
        if not self.folder.exists():
            with _made_whole(self.folder) as new:
                for megabytes in download(new):
                    while steps < min(megabytes, parts.MEGABYTES):
                        steps += 1
                        yield
        yield from [None] * (parts.MEGABYTES - steps)
        self._check(self.folder)
        with _made_whole(self.snapshot) as new:
            snapshot.write(Deno(self.folder), new)
        yield from [None] * (STEPS - parts.MEGABYTES)

    def _check(self, folder: Path) -> None:
        try:
            hashes = json.loads((folder / HASHES).read_bytes())
            is_whole = hashes and hashes == _hashes_of(folder / name for name in hashes)
        except (OSError, ValueError, TypeError):
            is_whole = False
        if not is_whole:
            raise MachineFault(
                f"The wasm sandbox's files are damaged. Delete the folder {folder}, and run this "
                "again to get them afresh."
            )


@contextlib.contextmanager
def _made_whole(folder: Path) -> Iterator[Path]:
    """A folder to fill. It gets its name, and a list of hashes, only if that succeeds."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    new = Path(tempfile.mkdtemp(prefix="unfinished-", dir=folder.parent))
    try:
        yield new
        (new / HASHES).write_text(json.dumps(_hashes_of(new.iterdir())), "utf-8")
        _rename(new, folder)
    finally:
        shutil.rmtree(new, ignore_errors=True)


def _rename(new: Path, folder: Path) -> None:
    """Windows refuses while a virus scanner is reading the files."""
    for tries_left in reversed(range(RENAME_TRIES)):
        try:
            new.rename(folder)
        except OSError:
            if not tries_left:
                raise
        if folder.exists():  # also if another command was quicker
            return
        time.sleep(0.5)


def _hashes_of(files: Iterable[Path]) -> dict[str, str]:
    return {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in files}
