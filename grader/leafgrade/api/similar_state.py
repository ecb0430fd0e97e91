"""What a gradebook holds of similar files, kept true as decisions and looks come in."""

from leafgrade.gradebook.store import Gradebook
from leafgrade.gradebook.whole_class import WholeClass
from leafgrade.model import Standings
from leafgrade.reports.files import OutputFile
from leafgrade.reports.similar import SimilarReport, rerun_command
from leafgrade.reports.similar_csv import similar_csv
from leafgrade.reports.similar_outdated import still_true
from leafgrade.runtime.student_code import StudentCode
from leafgrade.similar_model import SimilarFile, SimilarGroup


class SimilarState:
    def __init__(self, book: Gradebook) -> None:
        self._book, self._stored, self._comparison = book, book.similar(), book.comparison()
        self._groups = self._stored
        self.report = SimilarReport(self._groups, self._comparison, book.looks())
        self._written: SimilarReport | None = None

    def follow(self, standings: Standings, everyone: WholeClass) -> list[SimilarGroup]:
        """The groups that hold for these standings."""
        counted = {(row.srn, row.digest) for row in standings.rows} if self._stored else set()

        def is_current(file: SimilarFile) -> bool:
            if file.origin != "attempt":
                return file.origin != "counts" or (file.srn, file.digest) in counted
            hand_in = everyone.hand_ins.get(file.srn.upper())
            return bool(hand_in and file.digest in (own.digest for own in hand_in.submissions))

        rerun = rerun_command(standings.out, self._comparison) if self._stored else ""
        if (groups := still_true(self._stored, is_current, rerun)) != self._groups:
            self._groups = groups
            self.report = SimilarReport(groups, self._comparison, self.report.looks)
        return groups

    def read_looks(self, book: Gradebook) -> None:
        """They take no lock, so any app may have added some."""
        self._book = book
        if (looks := book.looks()) != self.report.looks:
            self.report = SimilarReport(self._groups, self._comparison, looks)

    def code_of(self, file: SimilarFile) -> StudentCode:
        return self._book.code(file.digest)

    @property
    def is_written(self) -> bool:
        return self._written is self.report or not self._comparison

    def files_due(self) -> list[OutputFile]:
        return [] if self.is_written else [("similar.csv", similar_csv(self.report))]

    def take_as_written(self) -> None:
        self._written = self.report
