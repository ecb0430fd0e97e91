"""Gathers the files that `similar` compares, and notes those that it cannot."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from leafgrade.api.marks import ClassMarks
from leafgrade.api.other_folders import OtherClass
from leafgrade.errors import UserError
from leafgrade.gradebook.handed_in import Handed, handed_in
from leafgrade.gradebook.store import Gradebook
from leafgrade.gradebook.whole_class import WholeClass
from leafgrade.grading.pool import usable_cores
from leafgrade.intake.file import digest_of
from leafgrade.intake.members import storable
from leafgrade.intake.submissions import Submission
from leafgrade.model import Result
from leafgrade.similar_model import REFERENCE, NotCompared, Origin, SimilarFile
from leafgrade.similarity.fingerprints import Fingerprint, Reader
from leafgrade.similarity.pairs import Work
from leafgrade.similarity.source import python_of


class FileToCompare(NamedTuple):
    file: SimilarFile
    handed: Handed
    everyone: WholeClass
    result: Result


class FilesToCompare:
    def __init__(self, reader: Reader, marks: ClassMarks, reference: bytes) -> None:
        self._reader, self._everyone, self._reference = reader, marks.everyone, reference
        self.works: list[Work] = []
        self._left: list[NotCompared] = []
        self._sources: dict[str, tuple[WholeClass, Submission]] = {}  # by digest
        file = SimilarFile(REFERENCE, digest_of(reference), origin="reference")
        fingerprint = reader.fingerprint(reference)
        self.reference = Work(
            _with_digests(file, reference, fingerprint), "", frozenset(), fingerprint
        )

        counted = {(row.srn, row.digest, row.file) for row in marks.standings.rows}
        entries = []
        for handed in handed_in(marks.everyone, counted):
            own = handed.srn, handed.submission.digest, handed.submission.file.path
            origin: Origin = "counts" if own in counted else "attempt"
            file = SimilarFile(*own[:2], origin=origin, path=own[2])
            entries.append(
                FileToCompare(file, handed, marks.everyone, marks.results.get(own[1], Result()))
            )
        self._add(entries)

    def add_from_outside(self, path: Path, classes: list[OtherClass]) -> None:
        """An id there is the same person only if it is a real one: `alice.py` need not be."""
        ours = {(file.location, file.digest) for file in self._everyone.all_files}
        entries, works, is_ours = [], len(self.works), False
        for folder, everyone, results in classes:
            for handed in handed_in(everyone, set()):
                found, digest = handed.submission.file, handed.submission.digest
                if (found.location, found.digest) in ours:
                    is_ours = True
                    continue
                inner = found.path.split("/")[1:] if results is None else [handed.srn]
                name = storable(folder.joinpath(*inner).as_posix())
                file = SimilarFile(name, digest, origin="outside", path=found.path)
                people = frozenset(filter(self._is_real_id, handed.people))
                handed = handed._replace(srn=f"{folder}/{handed.srn}", people=people)
                entries.append(
                    FileToCompare(file, handed, everyone, (results or {}).get(digest, Result()))
                )
        self._add(entries)
        if len(self.works) == works and not is_ours:
            raise UserError(
                f"{path} holds no solution to this lab that can be read. Name the folder or zip "
                "that has the files, or leave it out of --against."
            )

    def source_of(self, work: Work) -> bytes:
        if work is self.reference:
            return self._reference
        everyone, submission = self._sources[work.file.digest]
        return python_of(everyone.code_of(submission))

    def not_compared(self) -> tuple[NotCompared, ...]:
        """The files that count come first."""
        return tuple(sorted(self._left, key=lambda left: left.file.origin != "counts"))

    def keep_in(self, book: Gradebook, files: Iterable[SimilarFile]) -> None:
        """So that the reports can show these files when their folder has gone."""
        book.add_content(self._reference)
        outside = [self._sources[file.digest] for file in files if file.origin == "outside"]
        for everyone, submission in outside:
            for digest in submission.contents.values():
                book.add_content(everyone.content_of(digest))
        book.save_contents()
        book.save_helpers(submission for _, submission in outside)

    def _add(self, entries: list[FileToCompare]) -> None:
        entries = list(filter(self._is_code_for_this_lab, entries))
        sources = [python_of(entry.everyone.code_of(entry.handed.submission)) for entry in entries]
        fingerprints = self._reader.fingerprints(sources, usable_cores())
        for entry, source, fingerprint in zip(entries, sources, fingerprints):
            if self._has_own_code(entry, fingerprint):
                file, handed = _with_digests(entry.file, source, fingerprint), entry.handed
                outputs = entry.result.wrong_outputs
                self.works.append(Work(file, handed.srn, handed.people, fingerprint, outputs))
                self._sources[file.digest] = entry.everyone, handed.submission

    def _is_code_for_this_lab(self, entry: FileToCompare) -> bool:
        """Any other is listed as not compared, but for a report or earlier lab beside code."""
        file, handed, _, result = entry
        if not file.digest:
            found = handed.submission.file
            is_missed = found.kind == "refused" or (handed.is_alone and found.is_work)
            if is_missed or file.origin == "counts":
                self._left.append(NotCompared(file, "not-code", found.reason))
        elif result.other_lab and not handed.is_helper:
            self._left.append(NotCompared(file, "other-lab", result.other_lab))
        return bool(file.digest and not result.other_lab)

    def _has_own_code(self, entry: FileToCompare, fingerprint: Fingerprint) -> bool:
        """Any other is listed as not compared, but for a helper, which goes with its solution."""
        is_attempt = any(name in fingerprint.functions for name in self._reader.own_code.asked_for)
        counts = entry.file.origin == "counts"
        has_own_code = len(fingerprint.traits) > 0 and (is_attempt or counts)
        if not fingerprint.is_whole:
            self._left.append(NotCompared(entry.file, "in-part"))
        elif not has_own_code and (counts or not entry.handed.is_helper):
            self._left.append(NotCompared(entry.file, "blank" if is_attempt else "no-attempt"))
        return has_own_code

    def _is_real_id(self, srn: str) -> bool:
        hand_in = self._everyone.hand_ins.get(srn)
        return self._everyone.names.is_srn(srn) or bool(hand_in and hand_in.student)


def _with_digests(file: SimilarFile, source: bytes, fingerprint: Fingerprint) -> SimilarFile:
    return replace(file, text=digest_of(source.strip())[:16], code=fingerprint.code)
