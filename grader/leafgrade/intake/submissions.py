"""Joins each file that may be a solution with the helper modules that were handed in beside it."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from leafgrade.intake.file import File, digest_of
from leafgrade.intake.names import without_canvas_number
from leafgrade.intake.outline import Outline
from leafgrade.runtime.helpers import helpers_of

ContentOf = Callable[[str], bytes]  # a file's bytes, by their digest


class Submission(Struct, frozen=True, cache_hash=True):
    """A set of files that is graded as one. For a PDF or the like, it has no code."""

    file: File  # the solution, dated by the moment when the set was complete
    helpers: tuple[tuple[str, File], ...] = ()  # each under its path, such as "lib/ops.py"

    @property
    def digest(self) -> str:
        """Of the whole set. With no helpers, it is that of the solution's bytes."""
        if not self.helpers:
            return self.file.digest
        return digest_of(repr(sorted(self.contents.items())).encode())

    @property
    def contents(self) -> dict[str, str]:
        """Each file's digest by its path. The solution's is empty: its name changes no result."""
        return {"": self.file.digest} | {name: file.digest for name, file in self.helpers}


class Moment(NamedTuple):
    """When a file was handed in, by all that can tell two attempts apart."""

    time: datetime
    run: int
    late: bool

    @classmethod
    def of(cls, file: File) -> "Moment":
        return cls(file.time or datetime.min, file.first_run, bool(file.late))


class Modules:
    """Some files, by the folder from which they can be imported and their top-level name."""

    def __init__(self, files: Iterable[File]) -> None:
        self.files: dict[str, dict[str, dict[str, File]]] = {}
        # The newest wins. Of `ops.py` and `ops (1).py` from one moment, the first does.
        for file in sorted(files, key=lambda f: (Moment.of(f), f.serial, -len(f.name))):
            name = unicodedata.normalize("NFKC", without_canvas_number(file.name))
            folder, path = folder_of(file), [name]
            while file.digest and path[0].isidentifier() and not file.is_notebook:
                module = self.files.setdefault(folder, {}).setdefault(path[0], {})
                module["/".join(path) + ".py"] = file
                folder, _, package = folder.rpartition("/")
                path.insert(0, package)


class Imports:
    """Finds the files that a solution imports."""

    def __init__(self, content_of: ContentOf, outline: Outline) -> None:
        self._content_of, self._outline = content_of, outline

    def helpers(self, solution: File, modules: Modules) -> dict[str, File]:
        """The files that it imports, by path. Empty for a script that only tests the solution."""
        beside, found = modules.files.get(folder_of(solution)), {}
        source = self._content_of(solution.digest) if beside else b""
        if not beside or (solution.unrelated and not self._outline.is_imported_whole(source)):
            return {}

        def files_of(module: str) -> dict[str, bytes]:
            found.update(beside.get(module, {}))
            return {name: self._content_of(found[name].digest) for name in beside.get(module, {})}

        helpers_of(source, files_of, self._outline.provided_modules)
        return found


def submissions_of(
    files: list[File], ignored: Iterable[File], imports: Imports
) -> list[Submission]:
    """One student's, so nobody else's helper can be among them. An ignored file can still help."""
    code = [file for file in (*files, *ignored) if file.digest]
    if len(code) < 2:
        return [Submission(file) for file in files]
    history = {
        now: Modules(f for f in code if Moment.of(f) <= now and not 0 < f.gone_run <= now.run)
        for now in sorted(set(map(Moment.of, code)))
    }
    attempts = {Moment.of(file): file for file in code if file.is_solution}
    return [s for file in files for s in _versions(file, history, attempts, imports)]


def _versions(
    solution: File, history: dict[Moment, Modules], attempts: dict[Moment, File], imports: Imports
) -> Iterator[Submission]:
    """A helper that is changed later makes a further attempt, which may be late."""
    if not solution.digest:
        yield Submission(solution)
        return
    start = Moment.of(solution)
    current = Submission(solution, _in_order(imports.helpers(solution, history[start])))
    for now in (moment for moment in history if moment > start):
        helpers = imports.helpers(solution, history[now])
        is_next_attempt = now.run == start.run and now in attempts
        if 0 < solution.gone_run <= now.run or (
            is_next_attempt and attempts[now] not in helpers.values()
        ):
            break
        if newest := next((h for h in helpers.values() if Moment.of(h) == now), None):
            gone_run = now.run if now.run > current.file.first_run else solution.gone_run
            yield replace(current, file=replace(current.file, gone_run=gone_run))
            dated = replace(solution, time=newest.time, late=newest.late, late_by=newest.late_by)
            dated = replace(dated, first_run=now.run)
            current = Submission(dated, _in_order(helpers))
    yield current


def _in_order(helpers: dict[str, File]) -> tuple[tuple[str, File], ...]:
    return tuple(sorted(helpers.items()))


def folder_of(file: File) -> str:
    """The same for all files in one folder or zip, or at the top of one account's upload."""
    if file.account:
        return "/".join([file.download, file.account, *file.names[:-1]])
    return file.location.rpartition("/")[0]
