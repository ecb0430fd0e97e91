"""A student's feedback as plain text."""

from collections.abc import Iterator
from functools import lru_cache
from textwrap import fill, indent

from leafgrade.model import Explanation, FailingExample, Row, Standings, TopicInfo
from leafgrade.reports.findings import (
    HOW_TO_RUN,
    OTHER_ERROR,
    SHARED_TOPICS,
    Entry,
    Feedback,
    Findings,
    ShownComment,
    ShownCrash,
    ShownExample,
    TopicMark,
    feedback_for,
    shown_crash,
    verdict_words,
)
from leafgrade.reports.hints import HINTS_LEAD, HINTS_TITLE, ShownHint
from leafgrade.reports.notes import row_note
from leafgrade.reports.text import number, safe
from leafgrade.runtime.student_code import StudentCode


def feedback_text(standings: Standings, row: Row, code: StudentCode) -> str:
    return as_text(feedback_for(standings, row, code))


def example_text(example: FailingExample, code: StudentCode) -> str:
    return safe(_example_text(ShownExample(example, shown_crash(example.crash, code))))


def explanation_text(explanation: Explanation) -> Iterator[str]:
    lab, code, (row,) = explanation.standings.lab, explanation.code, explanation.standings.rows
    if not row.notes and row.result and row.result.version_needed:
        yield f"In a class, this file would wait for review. {row.result.version_needed}\n"
    yield feedback_text(explanation.standings, row, code)
    if helpers := [piece.file for piece in code.pieces if piece.file]:
        yield f"It was run with the helpers {', '.join(helpers)}."
    if row.notes:
        yield f"Note for staff: {row_note(row, explanation.standings.out)}"
    if explanation.beyond_the_marks:
        yield "The marks stand, but a wider search found a case that fails:\n"
        yield example_text(explanation.beyond_the_marks, code)
    if explanation.is_for_staff and row.hints and row.hints.steps:
        yield "\nFOR STAFF ONLY: these mends hold pieces of the answer. Do not pass them on."
        for position, hint in enumerate(row.hints.steps, 1):
            yield f"\n== The mend behind hint {position}\n{hint.diff}"
    if explanation.graded_failures:
        yield "\nFOR STAFF ONLY: these are graded cases. Do not pass them on."
    for topic in lab.topics:
        if topic.id in explanation.graded_failures:
            failure = explanation.graded_failures[topic.id]
            yield f"\n== {topic.title}"
            yield example_text(failure, code) if failure else "Run by itself, this topic passes."


def topic_failure(explanation: Explanation, topic: TopicInfo) -> str:
    """Why a topic is lost, as pytest shows it. Empty if it is earned."""
    result, code = explanation.standings.rows[0].result, explanation.code
    assert result
    if result.verdicts.get(topic.id) == "passed":
        return ""
    if result.version_needed:
        return safe(f"needs review: {result.version_needed}")
    if crash := shown_crash(result.load_failure, code):
        return safe(f"did not load: {_crash_text(crash)}")
    case = explanation.graded_failures[topic.id]
    words = f"{verdict_words(result, topic.id)}. {topic.rule}"
    return f"{words}\n\n{example_text(case, code) if case else ''}"


def as_text(feedback: Feedback) -> str:
    lines = [feedback.lab_title, f"Feedback for {feedback.student}", ""]
    lines += [f"Mark: {feedback.mark}"] if feedback.mark else []
    lines += [*feedback.remarks, *feedback.sum, *map(_comment_text, feedback.comments)]
    text = "\n".join([*lines, ""])
    if feedback.hints:
        hints = (_hint_text(position, hint) for position, hint in enumerate(feedback.hints, 1))
        text += _section(HINTS_TITLE, "\n\n".join([_wrapped(HINTS_LEAD, ""), *hints]))
    return safe(text) + _findings_text(feedback.findings)


def _section(title: str, body: str) -> str:
    return f"\n{title}\n{'-' * len(title)}\n{body}\n"


def _hint_text(position: int, hint: ShownHint) -> str:
    lines = [_wrapped(hint.worth, f"{position}. ")]
    for wrong in hint.lines:
        lines += [f"   {wrong.place}:", f"       {wrong.code}"] if wrong.code else []
        lines.append(_wrapped(wrong.words, "   "))
    return "\n".join(lines)


def _comment_text(comment: ShownComment) -> str:
    if not comment.place:
        return f"\nFrom course staff: {comment.text}"
    quote = f"    {comment.code}\n" if comment.code else ""
    return f"\n{comment.place}:\n{quote}From course staff: {comment.text}"


@lru_cache(maxsize=512)
def _findings_text(findings: Findings) -> str:
    sections = []
    if findings.load_failure:
        sections.append(("Your file did not load", _crash_text(findings.load_failure)))
    if findings.topics:
        sections.append(("Mark by topic", _topics_text(findings.topics)))
    if findings.entries:
        entries = [_entry_text(n, entry) for n, entry in enumerate(findings.entries, 1)]
        lead = f"{SHARED_TOPICS}\n\n" if findings.share_topics else ""
        sections.append(("What went wrong", lead + "\n\n\n".join(entries)))
    if findings.example:
        sections.append(("Smallest failing example", _example_text(findings.example)))
    if findings.advisories:
        advice = "\n".join(_wrapped(advisory, "- ") for advisory in findings.advisories)
        sections.append(("Advisories (these cost no marks)", advice))
    return safe("".join(_section(title, body) for title, body in sections))


def _topics_text(topics: tuple[TopicMark, ...]) -> str:
    width = max(len(topic.title) for topic in topics)
    lines = []
    for topic in topics:
        mark = f"{number(topic.earned):>4} / {number(topic.points):<4}"
        lines.append(f"{topic.title:<{width}} {mark} {topic.verdict}")
        if not topic.passed:
            lines.append(_wrapped(topic.rule, "    Rule: "))
    return "\n".join(lines)


def _entry_text(position: int, entry: Entry) -> str:
    lines = [_wrapped(entry.title, f"{position}. ")]
    lines += [_wrapped(entry.cost_text, "   ")] if entry.topics else []
    lines += [_wrapped(entry.explanation, "   ")] if entry.explanation else []
    lines += [_wrapped(later.title, "   It leads to: ") for later in entry.consequences]
    if entry.example:
        lines += ["", f"Seen in: {_example_text(entry.example)}"]  # indented, it would not run
    if entry.errors:
        lines += ["", OTHER_ERROR, *map(_crash_text, entry.errors)]
    return "\n".join(lines)


@lru_cache(maxsize=512)
def _example_text(example: ShownExample) -> str:
    title, script = example.case.title, example.case.script.rstrip()
    parts = [f"{title}\n{HOW_TO_RUN}", script] if script else [title]
    for wrong in example.case.differences:
        expected, got = indent(wrong.expected, "    "), indent(wrong.got, "    ")
        parts.append(f"{wrong.name}\n  expected:\n{expected}\n  got:\n{got}")
    if example.crash:
        parts.append(_crash_text(example.crash))
    return "\n\n".join(parts)


def _crash_text(crash: ShownCrash) -> str:
    return f"{crash.place}:\n    {crash.code}\n{crash.message}" if crash.place else crash.message


@lru_cache(maxsize=512)
def _wrapped(paragraph: str, lead: str) -> str:
    return fill(
        paragraph,
        88,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_on_hyphens=False,
    )
