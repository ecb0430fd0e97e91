"""What a student is told about a file, before it is laid out as text or as a page.

Students get these words, so they never draw on `Row.note` or on another row.
"""

from msgspec import Struct

from leafgrade.model import (
    VERDICT_WORDS,
    Crash,
    FailingExample,
    LabInfo,
    MistakeInfo,
    Result,
    Row,
)
from leafgrade.reports.text import number, source_lines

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


class Stop(Struct, frozen=True):
    """A crash, with the student's own line."""

    message: str
    place: str = ""
    line: int | None = None
    code: str = ""


class Example(Struct, frozen=True):
    case: FailingExample
    stop: Stop | None


class Explanation(Struct, frozen=True):
    mistake: MistakeInfo
    consequences: tuple[MistakeInfo, ...]
    example: Example | None  # None also when it is the smallest one, which is shown anyway


class Findings(Struct, frozen=True):
    """All that follows the mark. Many students share one, so its renderings are cached."""

    load_failure: Stop | None = None
    topics: tuple[TopicMark, ...] = ()
    causes: tuple[Explanation, ...] = ()
    example: Example | None = None
    advisories: tuple[str, ...] = ()

    @property
    def failed(self) -> bool:
        return not all(topic.passed for topic in self.topics)


class Feedback(Struct, frozen=True):
    lab_title: str
    student: str
    mark: str  # such as "7 / 10"; empty while undecided
    remarks: tuple[str, ...]
    findings: Findings = Findings()


def feedback_for(lab: LabInfo, points: dict[str, float], row: Row, source: bytes) -> Feedback:
    student = f"{row.srn} ({row.name})" if row.name else row.srn
    if row.status == "needs-review":
        # Until someone decides, the file may be another student's.
        waiting = "Course staff need to look at this submission. Its mark and feedback will follow."
        return Feedback(lab.title, student, "", (waiting,))
    mark = f"{number(row.score)} / {number(row.max_score)}"
    findings = _findings(lab, points, row, row.result, source) if row.result else Findings()
    return Feedback(lab.title, student, mark, tuple(_remarks(row)), findings)


def _remarks(row: Row) -> list[str]:
    remarks = []
    if row.status == "missing":
        remarks.append("No file was received from you.")
    if row.raw_score is not None and (row.overridden or row.penalty) and row.result:
        remarks.append(f"Your file earned {number(row.raw_score)}.")
    if row.overridden:
        remarks.append("Course staff set this mark.")
    elif row.penalty:
        remarks.append(f"A late penalty of {number(row.penalty)} was taken off.")
    return remarks


def _findings(
    lab: LabInfo, points: dict[str, float], row: Row, result: Result, source: bytes
) -> Findings:
    known = {mistake.id: mistake for mistake in lab.mistakes} if result.causes else {}

    def described(mistake: str) -> MistakeInfo:
        return known.get(mistake) or MistakeInfo(mistake, mistake, "")

    def quoted(case: FailingExample | None) -> Example | None:
        return Example(case, stop_of(case.crash, source)) if case else None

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
        Explanation(
            described(cause.mistake),
            tuple(map(described, cause.consequences)),
            quoted(cause.example) if cause.example != result.example else None,
        )
        for cause in result.causes
    )
    load_failure = stop_of(result.load_failure, source)
    return Findings(load_failure, topics, causes, quoted(result.example), result.advisories)


def stop_of(crash: Crash | None, source: bytes) -> Stop | None:
    if crash is None:
        return None
    message = crash.message or f"Your code {VERDICT_WORDS[crash.verdict]}."
    lines = source_lines(source)
    if crash.line is None or not 0 < crash.line <= len(lines):
        return Stop(message)
    place = f"Line {crash.line} of your file"
    if crash.function and crash.function != "<module>":
        place += f", in {crash.function}"
    return Stop(message, place, crash.line, lines[crash.line - 1].strip()[:_LONGEST_QUOTE])
