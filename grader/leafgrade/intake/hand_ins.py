"""Gathers the class's files by student."""

from collections import defaultdict
from dataclasses import dataclass, field

from msgspec.structs import replace

from leafgrade.intake import accounts, owners
from leafgrade.intake.file import File
from leafgrade.intake.names import Names, forms_account_name, row_id, stem
from leafgrade.intake.owners import Owner
from leafgrade.intake.people import People
from leafgrade.intake.submissions import Imports, Modules, Submission, folder_of
from leafgrade.intake.suggestions import Suggester
from leafgrade.model import Student
from leafgrade.notes import Decision, Note


@dataclass
class HandIn:
    """All that one row of marks.csv is about."""

    owner: Owner
    student: Student | None = None
    files: list[File] = field(default_factory=list)
    unowned_helpers: list[File] = field(default_factory=list)  # imported, but whose is not evident
    # These four are filled in by the gradebook.
    decisions: list[Decision] = field(default_factory=list)
    undone: dict[int, Decision] = field(default_factory=dict)  # by the number of each one's undo
    ignored: dict[File, Decision] = field(default_factory=dict)
    submissions: list[Submission] = field(default_factory=list, compare=False)

    def as_gathered(self) -> "HandIn":
        """A copy for decisions to change."""
        return HandIn(self.owner, self.student, self.files[:], self.unowned_helpers[:])

    def solution_of(self, digest: str, path: str) -> File | None:
        """Of the submission that a row counts. The path alone may have held other versions."""
        return next(
            (s.file for s in self.submissions if (s.digest, s.file.path) == (digest, path)), None
        )

    @property
    def newest_digests(self) -> set[str]:
        """Of each file's newest version, so they change when the submission does."""
        by_age = sorted([*self.files, *self.ignored], key=lambda f: (not f.gone_run, f.gone_run))
        return set({file.location: file.digest for file in by_age}.values()) - {""}


def gather(
    files: list[File], roster: list[Student], names: Names, imports: Imports
) -> dict[str, HandIn]:
    """By upper-case id. A student on the roster is there even with no files."""
    files = sorted((f for f in files if f.kind != "system"), key=lambda f: (f.path, f.first_run))
    roster = [replace(student, srn=row_id(student.srn)) for student in roster]
    people = People(accounts.with_claimed_srns(roster, files, names))
    owned = owners.by_name([file for file in files if not file.account], names, people)
    unowned_helpers = _adopt_helpers(owned, imports)
    owned |= accounts.by_account([file for file in files if file.account], names, people)
    owners.set_apart_rivals(owned, names)

    hand_ins = {srn: HandIn(Owner(srn), student) for srn, student in people.by_srn.items()}
    for file in files:
        owner = owned[file]
        for srn in owner.team or [owner.srn]:
            hand_in = hand_ins.setdefault(srn.upper(), HandIn(owner))
            hand_in.files.append(file)
            hand_in.unowned_helpers += unowned_helpers.get(file, [])
            if owner.flag or owner.team:
                hand_in.owner = hand_in.owner._replace(flag=owner.flag, team=owner.team)
    absent = [srn for srn, hand_in in hand_ins.items() if not hand_in.files]
    suggester = Suggester(absent, people, names)
    for hand_in in hand_ins.values():
        if not hand_in.student and (roster or hand_in.owner.doubt):
            hand_in.owner = _with_doubts(hand_in, suggester, names)
    return hand_ins


def _adopt_helpers(owned: dict[File, Owner], imports: Imports) -> dict[File, list[File]]:
    """A module with no id is the student's who imports it, if nobody else's file lies there.

    Returns the others, by the solutions that import them.
    """
    # Google Forms puts the uploader's name on each file, which keeps students apart.
    by_uploader = defaultdict(list)
    for file in (file for file in owned if file.is_work):
        by_uploader[forms_account_name(file.name)].append(file)
    unowned: dict[File, list[File]] = {}
    for files in by_uploader.values():
        loose = Modules(file for file in files if not owned[file].has_real_id)
        used = {file: list(imports.helpers(file, loose).values()) for file in files if file.digest}
        # A whole solution under another name may be another student's.
        helpers = {
            helper
            for file, own in used.items()
            for helper in own
            if (file.is_solution or owned[file].has_real_id or _is_named_like_folder(file))
            and (helper.unrelated or owned[helper].doubt or _is_named_like_folder(file))
        }
        students = defaultdict(set)
        for file in set(files) - helpers:
            if file.is_solution or owned[file].has_real_id or used.get(file):
                students[folder_of(file)].add(owned[file].srn.upper())
        for file, own in used.items():
            if file not in helpers and len(students[folder_of(file)]) == 1:
                owned.update(dict.fromkeys(helpers.intersection(own), owned[file]))
        unowned |= {f: [h for h in own if owned[h] != owned[f]] for f, own in used.items()}
    return unowned


def _is_named_like_folder(file: File) -> bool:
    return len(file.names) > 1 and stem(file.names[-2]).upper() == stem(file.name).upper()


def _with_doubts(hand_in: HandIn, suggester: Suggester, names: Names) -> Owner:
    """The owner of a row that is in doubt or off the roster, with whose it may really be."""
    owner, files = hand_in.owner, hand_in.files
    if owner.doubt:
        suggestions = owner.suggestions or suggester.from_names(files, owner.srn)
        return owner._replace(suggestions=suggestions)
    if (near := suggester.for_stranger(owner.srn, files)) or not names.is_srn(owner.srn):
        return owner._replace(doubt=Note("not-on-roster"), suggestions=near)
    return owner._replace(flag=owner.flag or Note("not-on-roster"))
