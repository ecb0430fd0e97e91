"""Gathers the files that `similar` compares, and notes those that it cannot."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from leafgrade.api.marks import ClassMarks
from leafgrade.api.other_folders import OtherClass
from leafgrade.errors import UserError
from leafgrade.gradebook.store import Gradebook
from leafgrade.gradebook.whole_class import WholeClass
from leafgrade.intake.file import digest_of
from leafgrade.intake.members import as_text
from leafgrade.intake.submissions import Submission
from leafgrade.model import Result
from leafgrade.similar_model import REFERENCE, NotCompared, Origin, SimilarFile, WhyNot
from leafgrade.similarity.fingerprints import Reader
from leafgrade.similarity.pairs import Work
from leafgrade.similarity.source import python_of


class Handed(NamedTuple):
    """A submission, with those who handed it in."""

    submission: Submission
    srn: str  # the first of them
    people: frozenset[str]
    is_helper: bool  # of another submission
    is_alone: bool  # they handed in no code


class FilesToCompare:
    def __init__(self, reader: Reader, marks: ClassMarks, reference: bytes) -> None:
        self._reader, self._everyone, self._reference = reader, marks.everyone, reference
        self.works: list[Work] = []
        self._left: list[NotCompared] = []
        self._sources: dict[str, tuple[WholeClass, Submission]] = {}  # by digest
        file = SimilarFile(REFERENCE, digest_of(reference), origin="reference")
        self.reference = self._work(file, reference, "", frozenset())

        counted = {(row.srn, row.digest, row.file) for row in marks.standings.rows}
        for handed in _handed_in(marks.everyone, counted):
            own = handed.srn, handed.submission.digest, handed.submission.file.path
            origin: Origin = "counts" if own in counted else "attempt"
            file = SimilarFile(*own[:2], origin=origin, path=own[2])
            self._add(file, handed, marks.everyone, marks.results)

    def add_from_outside(self, path: Path, classes: list[OtherClass]) -> None:
        """An id there is the same person only if it is a real one: `alice.py` need not be."""
        ours = {(file.location, file.digest) for file in self._everyone.all_files}
        works, is_ours = len(self.works), False
        for folder, everyone, results in classes:
            for handed in _handed_in(everyone, set()):
                found, digest = handed.submission.file, handed.submission.digest
                if (found.location, found.digest) in ours:
                    is_ours = True
                    continue
                inner = found.path.split("/")[1:] if results is None else [handed.srn]
                name = as_text(folder.joinpath(*inner).as_posix())
                file = SimilarFile(name, digest, origin="outside", path=found.path)
                people = frozenset(filter(self._is_real_id, handed.people))
                handed = handed._replace(srn=f"{folder}/{handed.srn}", people=people)
                self._add(file, handed, everyone, results or {})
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

    def _add(
        self, file: SimilarFile, handed: Handed, everyone: WholeClass, results: dict[str, Result]
    ) -> None:
        found, counts = handed.submission.file, file.origin == "counts"
        if not file.digest:
            is_missed = found.kind == "refused" or (handed.is_alone and found.is_work)
            return self._leave(file, "not-code", found.reason) if counts or is_missed else None
        result = results.get(file.digest, Result())
        if result.other_lab:
            return None if handed.is_helper else self._leave(file, "other-lab", result.other_lab)
        source = python_of(everyone.code_of(handed.submission))
        work = self._work(file, source, handed.srn, handed.people)
        is_attempt = any(name in work.fingerprint.functions for name in self._reader.asked_for)
        if not work.fingerprint.is_whole:
            self._leave(file, "in-part")
        if len(work.fingerprint.traits) and (is_attempt or counts):
            self.works.append(replace(work, wrong_outputs=result.wrong_outputs))
            self._sources[file.digest] = everyone, handed.submission
        elif work.fingerprint.is_whole and (counts or not handed.is_helper):
            self._leave(file, "blank" if is_attempt else "no-attempt")
        return None

    def _is_real_id(self, srn: str) -> bool:
        hand_in = self._everyone.hand_ins.get(srn)
        return self._everyone.names.is_srn(srn) or bool(hand_in and hand_in.student)

    def _leave(self, file: SimilarFile, why: WhyNot, detail: str = "") -> None:
        self._left.append(NotCompared(file, why, detail))

    def _work(self, file: SimilarFile, source: bytes, owner: str, people: frozenset[str]) -> Work:
        fingerprint = self._reader.fingerprint(source)
        file = replace(file, text=digest_of(source.strip())[:16], code=fingerprint.code)
        return Work(file, owner, people, fingerprint)


def _handed_in(everyone: WholeClass, counted: set[tuple[str, str, str]]) -> Iterator[Handed]:
    """Each submission once, though a team shares it or a student handed it in twice."""
    holders = defaultdict(set)
    for key, hand_in in everyone.hand_ins.items():
        for file in hand_in.files:
            holders[file.id].update([key, *map(str.upper, hand_in.owner.team)])
    every = [(h, s) for _, h in sorted(everyone.hand_ins.items()) for s in h.submissions]
    every.sort(
        key=lambda each: (each[0].owner.srn, each[1].digest, each[1].file.path) not in counted
    )
    helpers = {file.id for _, submission in every for _, file in submission.helpers}
    seen = set[tuple[str, str]]()
    for hand_in, submission in every:
        file, srn = submission.file, hand_in.owner.srn
        if (srn.upper(), content := submission.digest or file.path) not in seen:
            people = frozenset(holders[file.id] | {srn.upper()})
            seen.update((person, content) for person in people)
            is_alone = not any(other.digest for other in hand_in.files)
            yield Handed(submission, srn, people, file.id in helpers, is_alone)
