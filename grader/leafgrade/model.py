"""The plain records that every layer shares."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from leafgrade.hint_model import Hints
from leafgrade.notes import Note, NoteKind
from leafgrade.runtime.student_code import StudentCode
from leafgrade.similar_model import SimilarGroup

ShortText = Annotated[str, Meta(max_length=500)]  # checked on decoding, as a child may lie
Status = Literal["graded", "did-not-load", "missing", "needs-review"]

# Fixed words only: free text from a run that saw hidden inputs could carry them to the student.
Verdict = Literal["passed", "wrong", "error", "out-of-time", "out-of-memory", "stopped"]

# "other-user" is for root in a container with no Landlock: the user `nobody`, and seccomp.
SandboxKind = Literal["native", "wasm", "other-user", "none"]


class Interpreter(Struct, frozen=True):
    python: str  # its version
    numpy: str
    path: bytes = b""  # of one that a TA has added


class Sandbox(Struct, frozen=True, omit_defaults=True):
    """Where student code runs."""

    kind: SandboxKind
    interpreter: Interpreter | None = None  # unless it is the kind's own


class Versions(Struct, frozen=True):
    """Those that a file needs."""

    product: str  # "Python" or "numpy"
    span: str  # "A or later", "A or earlier" or "A to B"


class Rules(Struct, frozen=True):
    """The settings that can change a `Result`. Points cannot: they apply afterwards."""

    seed: int
    tolerance: float
    cpu_seconds: float  # for each topic
    memory_mb: int


class TopicInfo(Struct, frozen=True):
    id: str
    title: str
    rule: str  # what the handout says about it
    points: float  # the lab's default


class MistakeInfo(Struct, frozen=True):
    id: str
    title: str
    explanation: str
    places: tuple[str, ...] = ()  # the functions that can hold it, such as "Tensor.backward"


# The one mistake that every lab knows.
NOT_WRITTEN = MistakeInfo(
    "not-written",
    "A part is not written yet",
    "There is no code of yours there yet, only a placeholder or a docstring.",
)


class LabInfo(Struct, frozen=True):
    """All that marks and reports need to know of a lab, so that they never load its code."""

    name: str
    title: str
    topics: tuple[TopicInfo, ...]
    mistakes: tuple[MistakeInfo, ...]
    rules: Rules  # the lab's defaults
    skeleton: str

    @property
    def mistake_titles(self) -> dict[str, str]:
        return {mistake.id: mistake.title for mistake in self.mistakes}


class Crash(Struct, frozen=True):
    """Why a case gave no values."""

    verdict: Verdict
    message: ShortText  # such as "ValueError: shapes (2,3) and (2,3) not aligned"
    line: int | None = None  # counted through all of the student's code
    function: ShortText = ""

    @property
    def kind(self) -> tuple[object, ...]:
        """Equal for one error on different inputs, whose numbers may be in its message."""
        if self.verdict != "error":
            return (self.verdict,)  # the line at which a limit strikes is a matter of chance
        words = "".join(filter(str.isalpha, self.message))
        return self.line, self.message.partition(":")[0] if self.line else words


class Difference(Struct, frozen=True):
    """One observed value that is wrong, as text to show in a fixed-width font."""

    name: str  # such as "a.grad"
    expected: str
    got: str


class Node(Struct, frozen=True):
    """A tensor in a drawn computation graph. Operands come before the nodes that use them."""

    name: str
    operation: str = ""  # such as "+" or "@"; empty for a leaf
    operands: tuple[str, ...] = ()
    caption: str = ""  # such as "2x3, frozen"


class FailingExample(Struct, frozen=True):
    """An ungraded case that the file gets wrong."""

    title: str  # such as "(a + b) + a"
    script: str  # lines to paste at the end of the student's file
    differences: tuple[Difference, ...] = ()  # one named "a.grad" marks the node "a" as wrong
    crash: Crash | None = None
    graph: tuple[Node, ...] = ()

    @property
    def size(self) -> int:
        """How many digits a reader has to take in."""
        return sum(map(str.isdigit, self.script))


class Cause(Struct, frozen=True):
    """A diagnosed mistake, and the other mistakes seen that follow from it."""

    mistake: str
    consequences: tuple[str, ...] = ()
    example: FailingExample | None = None
    topics: tuple[str, ...] = ()  # the lost ones that it accounts for
    parts: tuple[str, ...] = ()  # for NOT_WRITTEN: the functions


class Symptom(Struct, frozen=True):
    """An error, or a wrong result that no cause accounts for, and the lost topics that show it."""

    topics: tuple[str, ...]
    example: FailingExample


class Figure(Struct, frozen=True):
    """How a file did in a topic that is marked by a measure."""

    measure: str  # such as "accuracy"
    value: float
    share: float  # of the topic's points


class Result(Struct, frozen=True):
    """What became of one submission.

    Only `verdicts`, `figures` and `version_needed` draw on hidden cases.
    Each lost topic is among those of a cause or of a symptom, unless the search found no example.
    """

    verdicts: dict[str, Verdict] = {}  # by topic id; empty if either of the next two is set
    load_failure: Crash | None = None  # the student's doing: did-not-load
    machine_fault: str = ""  # ours: needs-review, and graded again on the next run
    causes: tuple[Cause, ...] = ()  # root causes
    example: FailingExample | None = None  # the smallest failing one
    advisories: tuple[str, ...] = ()
    wrong_outputs: str = ""  # a digest, equal for files with identical wrong example outputs
    sandbox: Sandbox = Sandbox("native")
    other_lab: str = ""  # that the file answers; then it was not run
    version_needed: str = ""  # a sentence for staff only
    versions: Versions | None = None  # of that sentence, unless it asks for a module or the like
    symptoms: tuple[Symptom, ...] = ()
    hints: Hints | None = None  # None until they have been searched for
    figures: dict[str, Figure] = {}  # by topic id; the verdict is "wrong" short of all its points

    def with_hints(self, hints: Hints) -> "Result":
        """A cause that they contradict is dropped, and its example stands by itself."""
        dropped = [cause for cause in self.causes if cause.mistake in hints.contradicted]
        kept = tuple(cause for cause in self.causes if cause not in dropped)
        symptoms = list(self.symptoms)
        for cause in dropped:
            told = {t for each in kept for t in each.topics}.union(*(s.topics for s in symptoms))
            if cause.example and (topics := tuple(t for t in cause.topics if t not in told)):
                symptoms.append(Symptom(topics, cause.example))
        return replace(self, causes=kept, symptoms=tuple(symptoms), hints=hints)

    @property
    def confined(self) -> bool:
        return self.sandbox.kind != "none"

    @property
    def can_have_hints(self) -> bool:
        return bool(self.lost or self.load_failure) and not self.needs_review

    @property
    def awaits_hints(self) -> bool:
        return self.can_have_hints and self.hints is None

    @property
    def lost(self) -> list[str]:
        """The topics that did not pass."""
        return [topic for topic, verdict in self.verdicts.items() if verdict != "passed"]

    @property
    def earned(self) -> list[str]:
        return [topic for topic, verdict in self.verdicts.items() if verdict == "passed"]

    @property
    def needs_review(self) -> bool:
        return bool(self.other_lab or self.version_needed)

    def topic_scores(self, points: dict[str, float]) -> dict[str, float]:
        scores = {t: round(points.get(t, 0) * it.share, 2) for t, it in self.figures.items()}
        return {
            t: points[t] if self.verdicts.get(t) == "passed" else scores.get(t, 0.0) for t in points
        }

    @property
    def mistakes(self) -> list[str]:
        """Every diagnosed id, root causes first."""
        roots = [cause.mistake for cause in self.causes]
        return roots + [later for cause in self.causes for later in cause.consequences]


class Student(Struct, frozen=True):
    """A line of the roster."""

    srn: str  # upper case
    name: str = ""
    platform_ids: tuple[str, ...] = ()  # such as "moodle:48213" or "login:student1"
    late: bool | None = None  # only Moodle's worksheet knows
    handed_in: bool = False  # the worksheet shows a submission, or a draft
    team: str = ""
    section: str = ""
    late_by: str = ""  # in the worksheet's words, such as "2 days 3 hours"

    @property
    def platform_numbers(self) -> tuple[str, ...]:
        """The ids that a platform gave, without the logins."""
        return tuple(id_ for id_ in self.platform_ids if not id_.startswith("login:"))


class Comment(Struct, frozen=True):
    """From staff, for the student."""

    number: int  # of the decision that made it
    text: str
    line: int = 0  # counted through all of the student's code; 0 for the whole
    digest: str = ""  # of the submission that holds the line


class Rival(Struct, frozen=True):
    """One of the files among which staff must choose."""

    name: str  # as `override --file` takes it
    path: str
    digest: str
    score: float | None
    account_name: str = ""


class Row(Struct, frozen=True):
    """A student's standing, or that of a file with no owner: one line of marks.csv."""

    srn: str  # unique ignoring case, and safe as a file name
    status: Status
    score: float | None  # after any penalty or override; None while undecided
    max_score: float
    notes: tuple[Note, ...] = ()  # for staff; they may name other students and files
    name: str = ""
    raw_score: float | None = None  # what the file earned
    penalty: float = 0
    adjustment: float = 0  # what staff added or took off
    overridden: bool = False  # staff set the mark
    flagged: bool = False  # has a mark, but a note asks for a look
    topic_scores: dict[str, float] = {}
    file: str = ""  # where the counted file lay in the download
    digest: str = ""  # of the submission: that file and its helpers
    result: Result | None = None
    platform_ids: tuple[str, ...] = ()  # such as "moodle:48213" or "canvas:10452"
    section: str = ""
    rubric_scores: dict[str, float] = {}  # the items that are marked
    subtotal: float | None = None  # the mark so far, if only the rubric keeps it from being final
    comments: tuple[Comment, ...] = ()
    told: tuple[Note, ...] = ()  # for the student: which file counted and why, and its lateness
    rivals: tuple[Rival, ...] = ()

    @property
    def waits_for_hand_marks(self) -> bool:
        """Whether unmarked rubric items are all that keeps the mark from being final."""
        return self.subtotal is not None

    @property
    def is_undecided(self) -> bool:
        """It waits for more than hand marks, so its file may be another student's."""
        return self.status == "needs-review" and not self.waits_for_hand_marks

    @property
    def needs_a_decision(self) -> bool:
        return self.is_undecided or self.flagged

    @property
    def lacks_an_owner(self) -> bool:
        return self.has_note("say-whose", "name-the-members")

    @property
    def lacks_a_file(self) -> bool:
        """Whether it has no file to count or choose from, and no mark set by staff."""
        return not (self.file or self.rivals or self.overridden)

    @property
    def has_run(self) -> bool:
        return bool(self.result and self.result.verdicts and not self.is_undecided)

    @property
    def hints(self) -> Hints | None:
        return self.result.hints if self.result else None

    @property
    def earned(self) -> float:
        """By its file, even while the row waits for review."""
        return round(sum(self.topic_scores.values()), 2)

    def mended_score(self, points: dict[str, float]) -> float | None:
        """What the file would earn with the lines of its hints mended, short of any rewrite."""
        if self.hints is None:
            return None
        small = self.hints.small_steps
        return small[-1].score(points) if small else self.earned

    def is_on_its_file(self, comment: Comment) -> bool:
        return bool(comment.line) and comment.digest == self.digest

    def with_notes(self, *notes: Note | None) -> "Row":
        return replace(self, notes=(*self.notes, *filter(None, notes)))

    def has_note(self, *kinds: NoteKind) -> bool:
        return any(note.kind in kinds for note in self.notes)


class IgnoredFile(Struct, frozen=True):
    """A file that was seen and does not count."""

    file: str
    reasons: tuple[Note, ...]


class Standings(Struct, frozen=True):
    """A whole class, ready to report."""

    lab: LabInfo
    points: dict[str, float]  # by topic id, after the TA's settings
    rows: list[Row]  # sorted by SRN
    ignored: list[IgnoredFile] = []
    similar: list[SimilarGroup] = []
    made_up: bool = False  # the demo class
    rubric: dict[str, float] = {}  # the most that each hand-marked item gives
    out: str = ""  # the output folder, for the commands that reports offer

    @property
    def max_score(self) -> float:
        return round(sum(self.points.values()) + sum(self.rubric.values()), 2)


class Changes(Struct, frozen=True):
    """What a command did to an output folder."""

    standings: Standings
    moved: list[tuple[Row, Row | None]] = []  # each row whose mark moved: before, and now
    notices: list[Note] = []
    graded: int = 0  # submissions that were run


class HintsFound(Struct, frozen=True):
    changes: Changes
    searched: int  # submissions, in this run
    failed_searches: list[str]  # each with why it stopped; the next run tries again


class SheetRemarks(Struct):
    """What a TA should know of a sheet that was entered. The lists after the first hold ids."""

    unread: list[str]  # headers
    unchanged: int = 0  # students of whom it says nothing new
    replaced: list[str] = []  # it changed what came from elsewhere
    outdated: list[str] = []  # it holds a value that staff have since corrected
    gone: list[str] = []  # it once gave them something that it no longer holds


class Explanation(Struct, frozen=True):
    """One submission's mark, with more than its feedback holds."""

    standings: Standings  # with its one row
    code: StudentCode
    notices: list[Note] = []
    beyond_the_marks: FailingExample | None = None  # found by a wider search, though all passed
    graded_failures: dict[str, FailingExample | None] = {}  # by topic; for staff only
    is_for_staff: bool = False  # or else the student may be looking on
