"""What staff should know of a row or a file, as facts. `reports/notes.py` puts them into words."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

# Why a person must say whose a file is.
Doubt = Literal[
    "no-id",
    "several-ids",
    "anothers-account-name",
    "inside-anothers-folder",
    "account-with-no-id",
    "account-with-other-ids",
    "not-on-roster",
    "team-with-no-members",
]
# Why a file does not count.
SetAside = Literal[
    "not-code",
    "blank",
    "unrelated",
    "helper",
    "not-named",
    "notebook-beside-script",
    "later-attempt",
    "newer-version",
    "removed",
    "identical",
    "readable-copy-given",
    "late-and-lower",
    "one-of-several",
    "staff-chose-another",
    "ignored-by-staff",
]
Lateness = Literal[
    "late",
    "late-waived",
    "late-penalty",
    "days-late",
    "lateness-unknown",
    "say-how-late",
    "on-time-counts",
    "earlier-attempt-counts",
]
# What only the student is told.
Told = Literal["counted", "chosen-by-staff", "own-deadline", "mark-set"]
# What happened to a row, and what staff can do about it.
RowEvent = Literal[
    "named-for-another",
    "file-went-to-another",
    "may-belong-to",
    "say-whose",
    "name-the-members",
    "may-be-theirs",
    "may-be-in-team",
    "may-be-left-out",
    "some-file-has-no-owner",
    "worksheet-shows-submission",
    "would-get",
    "has-no-mark",
    "more-files",
    "choose-a-file",
    "two-accounts",
    "not-read",
    "set-a-mark",
    "not-graded-yet",
    "machine-fault",
    "did-not-load",
    "no-code",
    "other-lab",
    "other-version",
    "mend-a-copy",
    "helper-with-no-owner",
    "better-file",
    "given-and-set-aside",
    "better-on-other-version",
    "same-as-ignored",
    "dismiss",
    "override",
    "changed-since-override",
    "file-earns",
    "maximum-changed",
    "repeat-or-undo",
    "confirm-or-undo",
    "unmarked",
    "above-rubric",
    "changed-since-rubric",
    "rubric-since-set-mark",
    "comment-on-replaced-file",
    "decision-waits",
]
# What a command has to say of its run as a whole.
Notice = Literal[
    "lab-chosen",
    "table-given",
    "download-left-out",
    "solutions-left-out",
    "files-left-out",
    "roster-left-out",
    "roster-ids-differ",
    "lateness-unknown-for",
    "unused-waivers",
    "python-not-used",
    "sandbox-changed",
    "edit-kept",
    "edit-not-used",
    "being-graded",
    "logged-for-later",
    "not-written",
]
NoteKind = Doubt | SetAside | Lateness | Told | RowEvent | Notice


class Decision(Struct, frozen=True, kw_only=True):
    """A line of the log of what staff decided. Lines are only ever added."""

    number: int = 0  # its place in the log, from 1
    srn: str  # the row that it is about, or the path of a download
    reason: str = ""  # for staff alone
    made_by: str = ""
    made_at: str = ""
    run: int = 0  # the last run of `grade` before it; for a download, the run whose files it drops
    score: float | None = None
    max_score: float = 0  # the maximum at the time
    adjustment: float | None = None
    rubric: tuple[tuple[str, float | None], ...] = ()  # items and their marks; None clears one
    due: datetime | None = None  # the student's own deadline
    days_late: int | None = None  # where the platform does not say
    comment: str = ""  # for the student
    line: int = 0  # that the comment is about, in the submission `digest`
    rewords: int | None = None  # the decision whose comment this replaces or, if empty, removes
    sheet: str = ""  # the name of the sheet that it was entered from
    file: str = ""  # the location of the file that counts, or that goes to `owners`
    digest: str = ""  # which version of that file
    owners: tuple[str, ...] = ()  # whose the row's files really are; several for a team
    ignored: bool = False  # the row's files are no submission
    undoes: int | None = None  # the number of the decision that this one takes back
    # What the row held at the time: to notice a change, and to find it under another id.
    digests: tuple[str, ...] = ()  # of its files, and of those that `owners` had
    accounts: tuple[str, ...] = ()  # that handed them in, unless the row is a team member's
    roster_ids: tuple[str, ...] = ()  # its platform ids, if it had no account of its own

    @property
    def is_about_a_download(self) -> bool:
        return "/" in self.srn or "\\" in self.srn  # no row's id holds either

    @property
    def dismisses_a_flag(self) -> bool:
        """Staff say so by giving the row's files to the row itself."""
        return self.owners == (self.srn,)

    @property
    def settles_the_files(self) -> bool:
        """Staff have then seen the row as it is, so earlier doubts are answered."""
        return bool(self.score is not None or self.file or self.owners or self.ignored)

    @property
    def is_about_the_files(self) -> bool:
        """Whether it follows the files to a new owner. Hand marks, deadlines and comments stay."""
        return self.settles_the_files or self.adjustment is not None or self.days_late is not None


class Note(Struct, frozen=True, omit_defaults=True):
    kind: NoteKind
    file: str = ""
    srns: tuple[str, ...] = ()  # other students or rows, or a few files
    figures: tuple[float, ...] = ()
    text: str = ""  # an account's name, an error's message or the like
    decision: Decision | None = None
