"""Joins each file that may be a solution with the helper modules that were handed in beside it."""

from collections.abc import Callable, Collection, Iterable, Iterator
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from leafgrade.intake.file import File, digest_of
from leafgrade.intake.names import without_canvas_number
from leafgrade.runtime.helpers import helpers_of

ContentOf = Callable[[str], bytes]  # a file's bytes, by their digest
Moment = tuple[datetime, int]  # the platform's time, then the run of `grade`


class Submission(Struct, frozen=True, cache_hash=True):
    """A set of files that is graded as one. For a PDF or the like, it has no code."""

    file: File  # the solution; its time and lateness are those of the latest of the files
    helpers: tuple[tuple[str, File], ...] = ()  # each under the name by which it is imported

    @property
    def digest(self) -> str:
        if not self.helpers:
            return self.file.digest
        return digest_of(repr(sorted(self.digests.items())).encode())

    @property
    def digests(self) -> dict[str, str]:
        """Of each file by its name. The solution's name is empty: it changes no result."""
        return {"": self.file.digest} | {name: file.digest for name, file in self.helpers}


class Modules:
    """Some files, by the folder from which they can be imported and their top-level name."""

    def __init__(self, files: Iterable[File]) -> None:
        """Of two versions of a file, the later in the list is taken."""
        self.files: dict[str, dict[str, dict[str, File]]] = {}
        for file in files:
            # Less what browsers and platforms add to a name.
            folder, path = folder_of(file), [without_canvas_number(file.name)]
            while path[0].isidentifier() and ".ipynb" not in file.name.lower():
                module = self.files.setdefault(folder, {}).setdefault(path[0], {})
                module["/".join(path) + ".py"] = file
                folder, _, package = folder.rpartition("/")
                path.insert(0, package)


class Imports:
    """Finds the files that a solution imports."""

    def __init__(self, content_of: ContentOf, provided: Collection[str]) -> None:
        self._content_of, self._provided = content_of, provided

    def helpers(self, solution: File, modules: Modules) -> dict[str, File]:
        beside, found = modules.files.get(folder_of(solution)), {}
        if not beside:
            return {}

        def files_of(module: str) -> dict[str, bytes]:
            found.update(beside.get(module, {}))
            return {name: self._content_of(found[name].digest) for name in beside.get(module, {})}

        helpers_of(self._content_of(solution.digest), files_of, self._provided)
        return found


def submissions_of(files: list[File], imports: Imports) -> list[Submission]:
    """One student's, so nobody else's helper can be among them."""
    code = sorted((file for file in files if file.kind == "code"), key=_moment)
    modules = Modules(code if len(code) > 1 else [])
    submissions: list[Submission] = []
    for file in files:
        if file.kind == "code" and (helpers := imports.helpers(file, modules)):
            submissions += _versions(file, code, _moments(file, code, helpers), imports)
        else:
            submissions.append(Submission(file))
    return submissions


def _moments(solution: File, code: list[File], helpers: dict[str, File]) -> list[Moment]:
    """When it was handed in, and each time that a helper changed before it was replaced."""
    places = {_place(helper) for helper in helpers.values()} - {_place(solution)}
    later = [file for file in code if _moment(file) > _moment(solution)]
    if solution.gone_run:
        later = [file for file in later if file.first_run < solution.gone_run]
    attempts = [f for f in later if f.time and f.is_solution and _place(f) not in places]
    end = min(map(_moment, attempts), default=(datetime.max, 0))
    changes = {_moment(file) for file in later if _place(file) in places and _moment(file) < end}
    return sorted({_moment(solution), *changes})


def _versions(
    solution: File, code: list[File], moments: list[Moment], imports: Imports
) -> Iterator[Submission]:
    """A helper that is changed later makes a further attempt, which may be late."""
    for moment, following in zip(moments, [*moments[1:], None], strict=True):
        _, run = moment
        present = [f for f in code if _moment(f) <= moment and not 0 < f.gone_run <= run]
        helpers = imports.helpers(solution, Modules(present))
        latest = max([solution, *helpers.values()], key=_moment)
        gone_run = following[1] if following and not solution.time else solution.gone_run
        file = replace(
            solution, time=latest.time, late=latest.late, first_run=run, gone_run=gone_run
        )
        yield Submission(file, tuple(sorted(helpers.items())))


def _moment(file: File) -> Moment:
    return file.time or datetime.min, file.first_run


def _place(file: File) -> tuple[str, str]:
    return folder_of(file), without_canvas_number(file.name)


def folder_of(file: File) -> str:
    """The same for all files in one folder or zip, or at the top of one account's upload."""
    if file.account:
        return "/".join([file.download, file.account, *file.names[:-1]])
    return file.location.rpartition("/")[0]
