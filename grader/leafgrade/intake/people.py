"""Looks up who a platform's account is on the roster: one student, or a team of them."""

import re
from collections import Counter, defaultdict

from msgspec.structs import replace

from leafgrade.intake.file import File
from leafgrade.intake.person_names import is_latin, is_same_name, letters, share_a_word, spellings
from leafgrade.model import Student

BLIND_NAME = "Participant"  # what Moodle calls everyone while marking is blind
_TEAM_WORDS = "team|group|gruppe|groupe|grupo|gruppo|groep|equipo|equipe"
_TEAM_NAME = re.compile(
    rf"(?i)^(?:{_TEAM_WORDS})|(?:{_TEAM_WORDS})[\W\d_]*$|\b(?:{_TEAM_WORDS})\b| (?:and|&) "
)


class People:
    def __init__(self, students: list[Student]) -> None:
        self.by_srn = {student.srn: student for student in students}
        self._by_id = {id_: student for student in students for id_ in student.platform_ids}
        spelt = [letters(student.name) for student in students]
        counts = Counter(spelt)
        self._by_name = {own: s for own, s in zip(spelt, students) if own and counts[own] == 1}
        self._teams: dict[str, dict[str, list[Student]]] = defaultdict(lambda: defaultdict(list))
        for student in students:
            # Moodle's list of participants has all of a student's groups in one cell.
            for team in {student.team, *student.team.split(", ")}:
                for spelling in {team, *spellings(team)} - {""}:
                    self._teams[spelling][team.casefold()].append(student)

    def named(self, name: str) -> Student | None:
        """The only student with this name, in whatever order its words stand."""
        return self._by_name.get(letters(name))

    def with_ids_of(self, file: File) -> Student | None:
        """Mind that a Moodle team's number can equal a stranger's participant number."""
        return next((self._by_id[id_] for id_ in file.platform_ids if id_ in self._by_id), None)

    def team_of(self, file: File) -> list[Student]:
        """The members, if the file bears the name of a team on the roster."""
        student, name = self.with_ids_of(file), file.account_name
        if not (self._teams and has_teams(file)) or (student and student is self.named(name)):
            return []
        if student and letters(name) == letters(student.team + student.name):
            name = student.team  # older Moodle names a folder for the team and one member
        bare = re.sub(f"(?i)^(?:{_TEAM_WORDS})", "", name)  # a roster may have just the 1 of Team 1
        spelt_alike = (
            self._teams.get(spelling, {}) for spelling in [name, *spellings(name), *spellings(bare)]
        )
        teams = list(next(filter(None, spelt_alike), {}).values())
        if file.platform == "canvas" and student:  # there, the id is a member's
            teams = [members for members in teams if student in members]
        return teams[0] if len(teams) == 1 else []

    def with_lateness(self, files: list[File], last_time: "People | None") -> list[File]:
        """Moodle's worksheet speaks of each newest upload. Older ones keep what was said.

        With `last_time`, the worksheet was not named, and may be older than a second upload.
        """
        by_age = sorted(files, key=lambda file: (not file.gone_run, file.first_run))
        newest = {file.account: file.first_run for file in by_age}
        came_again = {file.account for file in files if file.first_run != newest[file.account]}

        def updated(file: File) -> File:
            if file.first_run != newest[file.account] or (last_time and file.late is not None):
                return file
            said = self._with_lateness(file)
            if last_time and file.account in came_again and said == last_time._with_lateness(file):
                return replace(file, late=said.late or None)  # what follows a late one is late
            return said

        return list(map(updated, files))

    def _with_lateness(self, file: File) -> File:
        if file.platform != "moodle":
            return file
        student = self.with_ids_of(file)
        own = [student] if student and not may_be_a_team(file, student) else []
        known = [s for s in self.team_of(file) or own if s.late is not None]
        if not known:
            return file
        return replace(file, late=all(s.late for s in known), late_by=known[0].late_by)


def may_be_a_team(file: File, student: Student | None) -> bool:
    """Whether the account's name is a team's, or anyway not that of the student it points to."""
    name, own_name = file.account_name, student.name if student else ""
    if not (has_teams(file) and name) or name == BLIND_NAME or is_same_name(name, own_name):
        return False
    if _TEAM_NAME.search(name):
        return True
    if not student or not own_name:
        return False
    if file.account in student.platform_ids:  # both names come from the platform
        return True
    # A registrar's list may have another first name, or another alphabet.
    return is_latin(name) == is_latin(own_name) and not share_a_word(name, own_name)


def has_teams(file: File) -> bool:
    return file.platform in ("moodle", "canvas")
