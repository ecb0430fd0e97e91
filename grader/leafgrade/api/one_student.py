"""One student's upload, outside any gradebook. It goes by the rules of a whole class."""

from pathlib import Path

from msgspec.structs import replace

from leafgrade.course.loaded_lab import LoadedLab
from leafgrade.gradebook.marks import Marker
from leafgrade.gradebook.whole_class import WholeClass
from leafgrade.intake.file import Contents, File
from leafgrade.intake.hand_ins import HandIn
from leafgrade.intake.names import Names
from leafgrade.intake.owners import Owner
from leafgrade.intake.scan import Scan
from leafgrade.model import Result, Row
from leafgrade.notes import Decision
from leafgrade.platforms.upload import Upload
from leafgrade.runtime.helpers import helpers_beside
from leafgrade.runtime.student_code import StudentCode
from leafgrade.settings import Settings

_ACCOUNT = "upload:1"


class OneStudent:
    def __init__(
        self,
        path: Path,
        lab: LoadedLab,
        settings: Settings,
        srn: str = "",
        days_late: int | None = 0,
        waived: bool = False,
    ) -> None:
        """`path` is a folder, a zip, or a solution whose helpers lie beside it."""
        self._contents = Contents()
        upload = Upload(account=_ACCOUNT, login=srn)
        scan = Scan(path, lab, settings.srn_pattern, self._contents.keep)
        files = list(scan.files(skips=lambda _: False, upload=upload))
        is_solution = len(files) == 1 and files[0].digest and files[0].path == path.name
        if is_solution:
            files = [
                replace(files[0], unrelated=False),
                *self._helpers(path, files[0], lab, settings),
            ]
        files = [replace(file, id=number) for number, file in enumerate(files)]
        self._class = WholeClass(lab.info, settings, self._contents.__getitem__, files, [], [])
        self._hand_in = next(iter(self._class.hand_ins.values()), HandIn(Owner("")))
        self._hand_in.owner = Owner(self._hand_in.owner.srn)  # whose it is, is not in question
        if is_solution:
            self._hand_in.submissions = [s for s in self._hand_in.submissions if s.file.id == 0]
        waivers = frozenset([self._hand_in.owner.srn.upper()] if waived else [])
        self._class.settings = replace(settings, waivers=waivers)
        if days_late is not None:
            self._hand_in.decisions.append(Decision(srn=srn, days_late=days_late))
        self._choice = self._class.choice(self._hand_in, {})
        self.files = self._hand_in.files
        self.candidates = [submission.file for submission in self._choice.candidates]

    @property
    def code(self) -> StudentCode | None:
        """None unless there is just one solution."""
        if len(self.candidates) != 1 or not self.candidates[0].digest:
            return None
        return self._class.code_of(self._choice.candidates[0])

    def row(self, result: Result) -> Row:
        """For the code alone, with the solution's file name in place of an id."""
        settings, results = self._class.settings, {self._choice.candidates[0].digest: result}
        marker = Marker(settings, results, self._class.code_of)
        row = marker.row_for_code(self._hand_in, self._choice)
        assert row
        name = self.candidates[0].name[-200:]
        return replace(row, srn=name, max_score=settings.max_for_code, told=())

    def _helpers(
        self, path: Path, solution: File, lab: LoadedLab, settings: Settings
    ) -> list[File]:
        """In a class's folder, a file that bears another student's id is nobody's helper."""
        beside = helpers_beside(str(path), self._contents[solution.digest], lab.given)
        ids_in = Names(settings.srn_pattern, [], lab.info.name).srns_in
        own_ids = ids_in(path.name)
        return [
            replace(
                solution, path=name, names=tuple(name.split("/")), digest=self._contents.keep(data)
            )
            for name, data in beside.items()
            if name != path.name and ids_in(name) <= own_ids
        ]
