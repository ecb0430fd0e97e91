"""What a student is told about a file, before it is laid out as text or as a page.

Students get these words, so they never draw on staff's notes or on another row.
"""

from collections.abc import Iterable

from msgspec import Struct

from leafgrade.model import (
    Cause,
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
from leafgrade.reports.hints import ShownHint, shown_hints
from leafgrade.reports.notes import sentence
from leafgrade.reports.text import LONGEST_QUOTE, number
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
NO_EXAMPLE = "The search for a small failing example found none. The rules say what to check."
SHARED_TOPICS = (
    "A topic that is listed more than once is lost only once, and needs each of those mended."
)
OTHER_ERROR = "Other cases of these topics raise an error:"
HOW_TO_RUN = "Paste these lines at the end of your file and run it."
_MOST_PARTS_IN_A_TITLE = 3


class TopicMark(Struct, frozen=True):
    title: str
    rule: str
    earned: float
    points: float
    verdict: str  # in words
    passed: bool

    @property
    def cost(self) -> float:
        return round(self.points - self.earned, 2)


class ShownCrash(Struct, frozen=True):
    """A crash, with the student's own line."""

    message: str
    place: str = ""
    line: int | None = None
    code: str = ""


class ShownExample(Struct, frozen=True):
    case: FailingExample
    crash: ShownCrash | None


class Entry(Struct, frozen=True):
    """One thing that went wrong: a cause, or else what was seen."""

    title: str
    explanation: str
    topics: tuple[TopicMark, ...]
    example: ShownExample | None = None
    consequences: tuple[MistakeInfo, ...] = ()
    errors: tuple[ShownCrash, ...] = ()  # others that its topics raise

    @property
    def cost(self) -> float:
        return round(sum(topic.cost for topic in self.topics), 2)

    @property
    def cost_text(self) -> str:
        """Such as "15 points lost: Addition (5), Chains (10)"."""
        total = f"{number(self.cost)} point{'s' * (self.cost != 1)} lost"
        if len(self.topics) == 1:
            return f"{total}: {self.topics[0].title}"
        each = (f"{topic.title} ({number(topic.cost)})" for topic in self.topics)
        return f"{total}: {', '.join(each)}"


class Findings(Struct, frozen=True):
    """All that follows the mark. Many students share one, so its renderings are cached."""

    load_failure: ShownCrash | None = None
    topics: tuple[TopicMark, ...] = ()
    entries: tuple[Entry, ...] = ()  # the costliest first
    example: ShownExample | None = None  # the smallest, unless an entry shows it
    advisories: tuple[str, ...] = ()

    @property
    def share_topics(self) -> bool:
        """Whether a topic stands under several entries, whose costs then add up to too much."""
        listed = [topic for entry in self.entries for topic in entry.topics]
        return len(listed) > len(set(listed))

    @property
    def lines(self) -> set[int | None]:
        """Those at which the file stopped."""
        examples = filter(None, [self.example, *(entry.example for entry in self.entries)])
        crashes = [self.load_failure, *(example.crash for example in examples)]
        crashes += [error for entry in self.entries for error in entry.errors]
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
    hints: tuple[ShownHint, ...] = ()


def verdict_words(result: Result, topic: str) -> str:
    figure = result.figures.get(topic)
    return f"{figure.measure} {figure.value:g}" if figure else VERDICT_WORDS[result.verdicts[topic]]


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
        tuple(shown_hints(row, standings.points, code)),
    )


def _shown_comment(comment: Comment, row: Row, code: StudentCode) -> ShownComment:
    if row.is_on_its_file(comment):
        place, quote = code.place(comment.line, capital=True), code.line(comment.line)
        return ShownComment(
            comment.number, comment.text, place, comment.line, quote[:LONGEST_QUOTE]
        )
    # Its line is not quoted, since that file may have turned out to be another student's.
    place = "A line of a file that no longer counts" if comment.line else ""
    return ShownComment(comment.number, comment.text, place)


def _findings(
    lab: LabInfo, points: dict[str, float], row: Row, result: Result, code: StudentCode
) -> Findings:
    topics = {
        topic.id: TopicMark(
            topic.title,
            topic.rule,
            row.topic_scores.get(topic.id, 0),
            points[topic.id],
            verdict_words(result, topic.id),
            result.verdicts[topic.id] == "passed",
        )
        for topic in lab.topics
        if topic.id in result.verdicts
    }
    entries = _entries(lab, result, topics, code) if result.lost else ()
    is_shown = any(entry.example and entry.example.case == result.example for entry in entries)
    has_only_figures = bool(result.figures) and set(result.lost) <= result.figures.keys()
    return Findings(
        shown_crash(result.load_failure, code),
        tuple(topics.values()),
        entries,
        None if is_shown or has_only_figures else _quoted(result.example, code),
        result.advisories,
    )


def _entries(
    lab: LabInfo, result: Result, topics: dict[str, TopicMark], code: StudentCode
) -> tuple[Entry, ...]:
    known = {mistake.id: mistake for mistake in lab.mistakes}

    def described(mistake: str) -> MistakeInfo:
        return known.get(mistake) or MistakeInfo(mistake, mistake, "")

    def marks(names: Iterable[str]) -> tuple[TopicMark, ...]:
        return tuple(topics[name] for name in names if name in topics)

    # An error that stays within a cause's topics is told there, and only once.
    errors: dict[Cause, list[Crash | None]] = {cause: [] for cause in result.causes}
    shown = {c.example.crash.kind for c in result.causes if c.example and c.example.crash}
    seen = []
    for symptom in result.symptoms:
        crash = symptom.example.crash
        home = next((c for c in result.causes if set(symptom.topics) <= set(c.topics)), None)
        if not (crash and home):
            example = ShownExample(symptom.example, shown_crash(crash, code))
            seen.append(Entry(_what_was_seen(example), "", marks(symptom.topics), example))
        elif crash.kind not in shown:
            errors[home].append(crash)
    causes = [
        Entry(
            *_words_for(described(cause.mistake), cause.parts),
            marks(cause.topics),
            _quoted(cause.example, code),
            tuple(map(described, cause.consequences)),
            tuple(filter(None, (shown_crash(crash, code) for crash in errors[cause]))),
        )
        for cause in result.causes
    ]
    explained = {topic for entry in [*causes, *seen] for topic in entry.topics}
    short = [
        Entry(f"The {figure.measure} is {figure.value:g}", topics[name].rule, (topics[name],))
        for name, figure in result.figures.items()
        if name in topics and figure.share < 1 and topics[name] not in explained
    ]
    entries = sorted([*causes, *seen, *short], key=lambda entry: -entry.cost)
    told = {topic for entry in entries for topic in entry.topics}
    # A result from an earlier version says nothing of topics, but has its one example.
    if (told or not result.example) and (rest := [t for t in marks(result.lost) if t not in told]):
        entries.append(Entry("Only graded cases were seen to fail", NO_EXAMPLE, tuple(rest)))
    return tuple(entries)


def _words_for(mistake: MistakeInfo, parts: tuple[str, ...]) -> tuple[str, str]:
    """A cause's title and explanation, with the names of any parts that are not written."""
    if not parts:
        return mistake.title, mistake.explanation
    if len(parts) <= _MOST_PARTS_IN_A_TITLE:
        return f"Not written yet: {', '.join(parts)}", mistake.explanation
    return f"{len(parts)} parts are not written yet", f"They are {', '.join(parts)}."


def _what_was_seen(example: ShownExample) -> str:
    if not (crash := example.case.crash):
        return f"Wrong result: {example.case.title}"
    what = crash.message.partition(":")[0] if crash.verdict == "error" else ""
    what = what or f"Your code {VERDICT_WORDS[crash.verdict]}"
    if example.crash and (place := example.crash.place):
        return f"{what} on {place[0].lower()}{place[1:]}"
    return f"{what}: {example.case.title}"


def _quoted(case: FailingExample | None, code: StudentCode) -> ShownExample | None:
    return ShownExample(case, shown_crash(case.crash, code)) if case else None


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
    return ShownCrash(message, place, crash.line, code.line(crash.line)[:LONGEST_QUOTE])
