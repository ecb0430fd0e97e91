"""Finds the files in a download, one at a time and within limits."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import asdict

from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.intake import limits
from leafgrade.intake.file import File, Kind
from leafgrade.intake.kinds import BY_A_TOOL, NOT_PYTHON, kind_of, may_be_code
from leafgrade.intake.limits import Allowance, Refused
from leafgrade.intake.members import READ_ERRORS, Member, in_zip, on_disk, storable
from leafgrade.intake.notebooks import without_outputs
from leafgrade.intake.outline import Outline
from leafgrade.platforms import blackboard, recognise
from leafgrade.platforms.upload import Upload
from leafgrade.runtime.notebooks import is_notebook
from leafgrade.runtime.student_code import StudentCode


class Origin(NamedTuple):
    """Who handed a file in, and the end of its path that they named themselves."""

    upload: Upload
    names: tuple[str, ...]


class Scan:
    """One download. `keep` stores a file's bytes and returns their digest."""

    def __init__(
        self, download: Path, lab: LoadedLab, pattern: re.Pattern[str], keep: Callable[[bytes], str]
    ) -> None:
        self._download, self._lab, self._pattern, self._keep = download, lab, pattern, keep
        self._outline = Outline(lab.info.skeleton)
        # The name of the TA's folder, or of a whole class's zip, is nobody's id.
        self._first_name = int(download.is_dir() or recognise.is_whole_download(download.name))

    def files(self, skips: Callable[[str], bool], upload: Upload | None = None) -> Iterator[File]:
        """`skips` tells which folders to stay out of. With `upload`, all is one student's."""
        members = list(on_disk(str(self._download), (storable(self._download.name),), skips))
        origin = Origin(upload, ()) if upload else None
        for member, its_origin in self._with_origins(
            members, self._first_name if upload else 0, origin
        ):
            yield from self._files_of(member, its_origin, zips=0, allowance=None)

    def _with_origins(
        self, members: list[Member], depth: int, origin: Origin | None
    ) -> Iterator[tuple[Member, Origin]]:
        """Only the outermost platform's name counts: a student could have made up any deeper."""
        if origin:
            for member in members:
                yield member, Origin(origin.upload, origin.names + member.parts[depth:])
            return
        if not members:
            return
        children = defaultdict(list)
        for member in members:
            children[member.parts[depth]].append(member)
        files = {m.parts[depth]: m for m in members if len(m.parts) == depth + 1}
        listing = {
            name: partial(_read_quietly, files[name]) if name in files else None
            for name in children
        }
        is_students = self._is_students(members[0].parts[:depth])
        named = {} if is_students else recognise.uploads_in(listing)
        for name, inside in children.items():
            if name in named:
                own_name = tuple(filter(None, [named[name].own_name]))
                for upload in named[name].uploads:
                    yield from self._with_origins(inside, depth + 1, Origin(upload, own_name))
            else:
                for member in (m for m in inside if len(m.parts) == depth + 1):
                    yield member, Origin(Upload(), member.parts[self._first_name :])
                deeper = [m for m in inside if len(m.parts) > depth + 1]
                yield from self._with_origins(deeper, depth + 1, None)

    def _is_students(self, parts: tuple[str, ...]) -> bool:
        return any(len(self._pattern.findall(part)) == 1 for part in parts[self._first_name :])

    def _files_of(
        self, member: Member, origin: Origin, zips: int, allowance: Allowance | None
    ) -> Iterator[File]:
        kind: Kind = "refused"
        reason, data = member.refusal, None
        try:
            if member.is_tool_folder:
                kind, reason = "system", BY_A_TOOL
            elif not member.is_zip or member.parts[-1].startswith("._"):
                kind, reason, data = self._read(member, (member.parts + origin.names)[-1])
            elif not reason:
                yield from self._files_in_zip(member, origin, zips, allowance)
                return
        except Refused as refusal:
            reason = str(refusal)
        except READ_ERRORS as error:
            cause = (isinstance(error, OSError) and error.strerror) or str(error)[:100]
            reason = f"it is damaged or unreadable ({cause})"
        yield File(
            **asdict(origin.upload),
            download=storable(str(self._download)),
            path="/".join(member.parts),
            names=origin.names,
            kind=kind,
            reason=reason,
            digest="" if data is None else self._keep(data),
            unrelated=data is not None and not self._answers_the_lab(data),
        )

    def _answers_the_lab(self, data: bytes) -> bool:
        text = StudentCode.of(data).text
        return self._outline.fits(text) and not self._lab.other_lab_of(text)

    def _read(self, member: Member, name: str) -> tuple[Kind, str, bytes | None]:
        if name == blackboard.RECEIPT:
            return "other", "Blackboard's receipt", None
        kind, reason = kind_of(name, self._lab.info.name)
        if member.refusal and kind != "system":
            raise Refused(member.refusal)
        largest = limits.largest_read(member)
        if kind == "code" and member.size > largest:
            raise Refused(f"it is larger than {largest // limits.MB} MB")
        if kind == "code" or (
            reason == NOT_PYTHON and member.size <= largest and may_be_code(name)
        ):
            data = member.read()
            if kind == "code" or self._outline.fits(data):
                if is_notebook(name, data):
                    return "code", "", without_outputs(data)
                if len(data) > limits.MAX_SOURCE_BYTES:
                    raise Refused(f"it is larger than {limits.MAX_SOURCE_BYTES // limits.MB} MB")
                return "code", "", data
        return kind, reason, None

    def _files_in_zip(
        self, member: Member, origin: Origin, zips: int, allowance: Allowance | None
    ) -> Iterator[File]:
        if zips >= limits.MAX_ZIP_DEPTH:
            raise Refused(f"zips are nested more than {limits.MAX_ZIP_DEPTH} deep")
        if zips or origin.upload.account or self._is_students(member.parts):
            allowance = allowance or Allowance()
        stream = io.BytesIO(limits.read_small_zip(member)) if allowance else member.open()
        with stream, zipfile.ZipFile(stream) as archive:
            members = list(in_zip(archive, member.parts))
            if not members:
                raise Refused("it is an empty zip")
            if allowance:
                allowance.spend(members)
            else:
                members = limits.without_bombs(members, member.size)
            known = origin if origin.upload.account else None
            for inner, its_origin in self._with_origins(members, len(member.parts), known):
                yield from self._files_of(inner, its_origin, zips + 1, allowance)


def _read_quietly(member: Member) -> bytes:
    """A receipt or a list of submitters. Without it, the files' names still say something."""
    try:
        return b"" if member.refusal or member.size > limits.MAX_METADATA_BYTES else member.read()
    except READ_ERRORS:
        return b""
