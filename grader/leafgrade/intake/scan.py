"""Turns a source into entries, one file at a time and within limits."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

from leafgrade.intake import platforms
from leafgrade.intake.entry import Entry, Kind
from leafgrade.intake.kinds import NOT_PYTHON, kind_of, may_be_code
from leafgrade.intake.limits import (
    MAX_SOURCE_BYTES,
    MAX_ZIP_DEPTH,
    MB,
    Allowance,
    Refused,
    read_small_zip,
    without_bombs,
)
from leafgrade.intake.members import READ_ERRORS, Member, as_text, in_zip, on_disk
from leafgrade.intake.outline import Outline
from leafgrade.model import LabInfo


class Scan:
    """One source. `keep` stores a file's bytes and returns their digest."""

    def __init__(
        self, source: Path, lab: LabInfo, pattern: re.Pattern[str], keep: Callable[[bytes], str]
    ) -> None:
        self._path, self._source = source, as_text(str(source))
        self._lab_name, self._outline = lab.name, Outline(lab.skeleton)
        self._pattern, self._keep = pattern, keep
        # The name of the TA's folder, or of a whole download, is nobody's id.
        is_class = source.is_dir() or platforms.is_download(source.name)
        self._first_name = int(is_class)

    def entries(self, is_output: Callable[[str], bool]) -> Iterator[Entry]:
        members = list(on_disk(str(self._path), (as_text(self._path.name),), is_output))
        stamped = platforms.uploads(members, 0, self._is_students)
        for member in members:
            for stamp in stamped.get(member.parts) or (None,):
                yield from self._of_member(member, stamp, 0, None)

    def _is_students(self, parts: tuple[str, ...]) -> bool:
        return any(len(self._pattern.findall(part)) == 1 for part in parts[self._first_name :])

    def _of_member(
        self,
        member: Member,
        stamp: platforms.Stamped | None,
        zips: int,
        allowance: Allowance | None,
    ) -> Iterator[Entry]:
        upload, names = stamp or (None, member.parts[self._first_name :])
        kind: Kind = "refused"
        reason, data = member.refusal, None
        try:
            if member.litter:
                kind, reason = "litter", member.litter
            elif not member.is_zip or member.parts[-1].startswith("._"):
                kind, reason, data = self._read(member, names[-1] if names else member.parts[-1])
            elif not reason:
                yield from self._of_zip(member, stamp, zips, allowance)
                return
        except Refused as refusal:
            reason = str(refusal)
        except READ_ERRORS as error:
            kind, reason = "refused", f"it is damaged or unreadable ({_cause(error)})"
        digest = "" if data is None else self._keep(data)
        unrelated = data is not None and not self._outline.fits(data)
        file = "/".join(member.parts)
        yield Entry(self._source, file, names, kind, reason, digest, upload, unrelated)

    def _read(self, member: Member, name: str) -> tuple[Kind, str, bytes | None]:
        if name == ".txt":
            return "other", "Blackboard's receipt", None
        kind, reason = kind_of(name, self._lab_name)
        if member.refusal and kind != "litter":
            return "refused", member.refusal, None
        small = member.size <= MAX_SOURCE_BYTES
        if kind == "code" and not small:
            return "refused", f"it is larger than {MAX_SOURCE_BYTES // MB} MB", None
        if kind == "code":
            return kind, "", member.read()
        if reason == NOT_PYTHON and small and may_be_code(name):
            data = member.read()
            if self._outline.fits(data):
                return "code", "", data
        return kind, reason, None

    def _of_zip(
        self,
        member: Member,
        stamp: platforms.Stamped | None,
        zips: int,
        allowance: Allowance | None,
    ) -> Iterator[Entry]:
        if zips >= MAX_ZIP_DEPTH:
            raise Refused(f"zips are nested more than {MAX_ZIP_DEPTH} deep")
        is_students = stamp is not None or self._is_students(member.parts)
        if zips or is_students:
            allowance = allowance or Allowance()
        stream = io.BytesIO(read_small_zip(member)) if allowance else member.open()
        with stream, zipfile.ZipFile(stream) as archive:
            members = list(in_zip(archive, member.parts))
            if not members:
                raise Refused("it is an empty zip")
            if allowance:
                allowance.spend(members)
            else:
                members = without_bombs(members, member.size)
            depth = len(member.parts)
            stamped = {} if is_students else platforms.uploads(members, depth, self._is_students)
            for inner in members:
                inherited = (stamp[0], stamp[1] + inner.parts[depth:]) if stamp else None
                for inner_stamp in stamped.get(inner.parts) or (inherited,):
                    yield from self._of_member(inner, inner_stamp, zips + 1, allowance)


def _cause(error: Exception) -> str:
    return (isinstance(error, OSError) and error.strerror) or str(error)[:100]
