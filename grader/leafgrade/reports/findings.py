"""What a student is told about a file, before it is laid out as text or as a page.

Students get these words, so they never draw on staff's notes or on another row.
"""

from msgspec import Struct

from leafgrade.model import (
    Comment,
    Crash,
    FailingExample,
    LabInfo,
    MistakeInfo,
    Result,
    Row,
    Standings,
    Verdict,
)
from leafgrade.reports.notes import sentence
from leafgrade.reports.text import number
from leafgrade.reports.told import about_the_files, about_the_sum
from leafgrade.runtime.student_code import StudentCode, title

VERDICT_WORDS: dict[Verdict, str] = {
    "passed": "passed",
    "wrong": "wrong result",
    "error": "raised an error",
    "out-of-time": "ran out of time",
    "out-of-memory": "ran out of memory",
    "stopped": "ended its process or broke a sandbox limit",
}
NO_CODE = StudentCode.of(b"")
NOT_RECOGNISED = "Cause not recognised: what your file does matches no mistake that we know."
NO_EXAMPLE = "The search for a small failing example found none. The rules above say what to check."
HOW_TO_RUN = "Paste these lines at the end of your file and run it."
_LONGEST_QUOTE = 200


class TopicMark(Struct, frozen=True):
    title: str
    rule: str
    earned: float
    points: float
    verdict: str

    @property
    def passed(self) -> bool:
        return self.verdict == VERDICT_WORDS["passed"]


class ShownCrash(Struct, frozen=True):
    """A crash, with the student's own line."""

    message: str
    place: str = ""
    line: int | None = None
    code: str = ""


class ShownExample(Struct, frozen=True):
    case: FailingExample
    crash: ShownCrash | None


class ShownCause(Struct, frozen=True):
    mistake: MistakeInfo
    consequences: tuple[MistakeInfo, ...]
    example: ShownExample | None  # None also when it is the smallest one, which is shown anyway


class Findings(Struct, frozen=True):
    """All that follows the mark. Many students share one, so its renderings are cached."""

    load_failure: ShownCrash | None = None
    topics: tuple[TopicMark, ...] = ()
    causes: tuple[ShownCause, ...] = ()
    example: ShownExample | None = None
    advisories: tuple[str, ...] = ()

    @property
    def failed(self) -> bool:
        return not all(topic.passed for topic in self.topics)

    @property
    def lines(self) -> set[int | None]:
        """Those at which the file stopped."""
        examples = filter(None, [self.example, *(cause.example for cause in self.causes)])
        crashes = [self.load_failure, *(example.crash for example in examples)]
        return {crash.line for crash in crashes if crash}


class ShownComment(Struct, frozen=True):
    number: int
    text: str
    place: str = ""  # such as "Line 12 of cell 3"
    line: int = 0  # unless its file no longer counts
    code: str = ""


class Feedback(Struct, frozen=True):
    lab_title: str
    student: str
    mark: str  # such as "7 / 10"; empty until it is final
    remarks: tuple[str, ...]  # which file counted, and why
    sum: tuple[str, ...] = ()  # how the mark is made up
    findings: Findings = Findings()
    comments: tuple[ShownComment, ...] = ()


def feedback_for(standings: Standings, row: Row, code: StudentCode) -> Feedback:
    lab, student = standings.lab, f"{row.srn} ({row.name})" if row.name else row.srn
    if row.is_undecided:
        # Until someone decides, the file may be another student's.
        waiting = "Course staff need to look at this submission. Its mark and feedback will follow."
        return Feedback(lab.title, student, "", (waiting,))
    findings = _findings(lab, standings.points, row, row.result, code) if row.result else Findings()
    for note in row.notes:
        if note.kind == "no-code":
            findings = Findings(ShownCrash(sentence(note)))
    waiting = "Your mark will follow when course staff have marked the rest by hand."
    return Feedback(
        lab.title,
        student,
        "" if row.score is None else f"{number(row.score)} / {number(row.max_score)}",
        tuple(about_the_files(row)),
        (*about_the_sum(row, standings), *([waiting] if row.score is None else [])),
        findings,
        tuple(_shown_comment(comment, row, code) for comment in row.comments),
    )


def _shown_comment(comment: Comment, row: Row, code: StudentCode) -> ShownComment:
    if row.is_on_its_file(comment):
        place, quote = code.place(comment.line, capital=True), code.line(comment.line)
        return ShownComment(
            comment.number, comment.text, place, comment.line, quote[:_LONGEST_QUOTE]
        )
    # Its line is not quoted, since that file may have turned out to be another student's.
    place = "A line of a file that no longer counts" if comment.line else ""
    return ShownComment(comment.number, comment.text, place)


def _findings(
    lab: LabInfo, points: dict[str, float], row: Row, result: Result, code: StudentCode
) -> Findings:
    known = {mistake.id: mistake for mistake in lab.mistakes} if result.causes else {}

    def described(mistake: str) -> MistakeInfo:
        return known.get(mistake) or MistakeInfo(mistake, mistake, "")

    def quoted(case: FailingExample | None) -> ShownExample | None:
        return ShownExample(case, shown_crash(case.crash, code)) if case else None

    topics = tuple(
        TopicMark(
            topic.title,
            topic.rule,
            row.topic_scores.get(topic.id, 0),
            points[topic.id],
            VERDICT_WORDS[result.verdicts[topic.id]],
        )
        for topic in lab.topics
        if topic.id in result.verdicts
    )
    causes = tuple(
        ShownCause(
            described(cause.mistake),
            tuple(map(described, cause.consequences)),
            quoted(cause.example) if cause.example != result.example else None,
        )
        for cause in result.causes
    )
    load_failure = shown_crash(result.load_failure, code)
    return Findings(load_failure, topics, causes, quoted(result.example), result.advisories)


def shown_crash(crash: Crash | None, code: StudentCode) -> ShownCrash | None:
    if crash is None:
        return None
    message = crash.message or f"Your code {VERDICT_WORDS[crash.verdict]}."
    if not (crash.line and code.line(crash.line)):
        return ShownCrash(message)
    piece, line = code.locate(crash.line)
    place = f"Line {line} of {title(piece) or 'your file'}"
    if crash.function and crash.function != "<module>":
        place += f", in {crash.function}"
    return ShownCrash(message, place, crash.line, code.line(crash.line)[:_LONGEST_QUOTE])
