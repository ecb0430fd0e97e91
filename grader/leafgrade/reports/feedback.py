"""A student's feedback as plain text."""

from functools import lru_cache
from textwrap import fill, indent

from leafgrade.model import FailingExample, LabInfo, Row
from leafgrade.reports.findings import (
    HOW_TO_RUN,
    NO_EXAMPLE,
    NOT_RECOGNISED,
    Example,
    Explanation,
    Feedback,
    Findings,
    Stop,
    TopicMark,
    feedback_for,
    stop_of,
)
from leafgrade.reports.text import number, safe


def feedback_text(lab: LabInfo, points: dict[str, float], row: Row, source: bytes) -> str:
    return as_text(feedback_for(lab, points, row, source))


def example_text(example: FailingExample, source: bytes) -> str:
    return safe(_example_text(Example(example, stop_of(example.crash, source))))


def as_text(feedback: Feedback) -> str:
    lines = [feedback.lab_title, f"Feedback for {feedback.student}", ""]
    lines += [f"Mark: {feedback.mark}"] if feedback.mark else []
    return safe("\n".join([*lines, *feedback.remarks, ""])) + _findings_text(feedback.findings)


@lru_cache(maxsize=512)
def _findings_text(findings: Findings) -> str:
    sections = []
    if findings.load_failure:
        sections.append(("Your file did not load", _stop_text(findings.load_failure)))
    if findings.topics:
        sections.append(("Mark by topic", _topics_text(findings.topics)))
    if findings.failed:
        causes = "\n\n".join(_cause_text(n, cause) for n, cause in enumerate(findings.causes, 1))
        sections.append(("What went wrong", causes or NOT_RECOGNISED))
        example = _example_text(findings.example) if findings.example else NO_EXAMPLE
        sections.append(("Smallest failing example", example))
    if findings.advisories:
        advice = "\n".join(_wrapped(advisory, "- ") for advisory in findings.advisories)
        sections.append(("Advisories (these cost no marks)", advice))
    return safe("".join(f"\n{title}\n{'-' * len(title)}\n{body}\n" for title, body in sections))


def _topics_text(topics: tuple[TopicMark, ...]) -> str:
    width = max(len(topic.title) for topic in topics)
    lines = []
    for topic in topics:
        mark = f"{number(topic.earned):>4} / {number(topic.points):<4}"
        lines.append(f"{topic.title:<{width}} {mark} {topic.verdict}")
        if not topic.passed:
            lines.append(_wrapped(topic.rule, "    Rule: "))
    return "\n".join(lines)


def _cause_text(position: int, cause: Explanation) -> str:
    lines = [f"{position}. {cause.mistake.title}", _wrapped(cause.mistake.explanation, "   ")]
    lines += [_wrapped(later.title, "   It leads to: ") for later in cause.consequences]
    if cause.example:
        lines += ["", indent("Seen in: " + _example_text(cause.example), "   ")]
    return "\n".join(lines)


@lru_cache(maxsize=512)
def _example_text(example: Example) -> str:
    parts = [f"{example.case.title}\n{HOW_TO_RUN}", example.case.script.rstrip()]
    for wrong in example.case.differences:
        expected, got = indent(wrong.expected, "    "), indent(wrong.got, "    ")
        parts.append(f"{wrong.name}\n  expected:\n{expected}\n  got:\n{got}")
    if example.stop:
        parts.append(_stop_text(example.stop))
    return "\n\n".join(parts)


def _stop_text(stop: Stop) -> str:
    return f"{stop.place}:\n    {stop.code}\n{stop.message}" if stop.place else stop.message


@lru_cache(maxsize=512)
def _wrapped(paragraph: str, lead: str) -> str:
    return fill(paragraph, 88, initial_indent=lead, subsequent_indent=" " * len(lead))
