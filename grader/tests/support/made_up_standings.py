"""A made-up class as the reports receive it, with one row of every kind."""

from msgspec.structs import replace

from leafgrade.model import (
    Cause,
    Crash,
    Difference,
    FailingExample,
    IgnoredFile,
    LabInfo,
    MistakeInfo,
    Node,
    Result,
    Row,
    Rules,
    Standings,
    Symptom,
    TopicInfo,
)
from leafgrade.notes import Note
from leafgrade.reports.files import OutputFiles, class_report
from leafgrade.reports.similar import SimilarReport
from leafgrade.runtime.student_code import StudentCode
from leafgrade.similar_model import SimilarFile, SimilarGroup

LAB = LabInfo(
    "sums",
    "Sums and products",
    topics=(
        TopicInfo("add", "Addition", "Both operands of a sum get its gradient.", 2.5),
        TopicInfo("reuse", "Reuse", "A tensor can be used many times.", 7.5),
    ),
    mistakes=(
        MistakeInfo("overwrites", "A gradient is overwritten", "Every use adds its share."),
        MistakeInfo("stale", "Old values stay", "A second pass meets the first one's values."),
    ),
    rules=Rules(seed=1, tolerance=0.015, cpu_seconds=1, memory_mb=512),
    skeleton="",
)
POINTS = {"add": 2.5, "reuse": 7.5}
SOURCE = b"import numpy as np\r\n\x0c\r\ndef backward(self):\r\n    return 1 / 0  # mine\r\n"
EXAMPLE = FailingExample(
    "(a + b) + a",
    "s = a + b\nt = s + a\nt.backward()\n",
    (Difference("a.grad", "[[2. 2.]]", "[[1. 1.]]"),),
    graph=(
        Node("a", caption="1x2"),
        Node("b", caption="1x2, frozen"),
        Node("s", "+", ("a", "b")),
        Node("t", "+", ("s", "a")),
    ),
)
CRASH = Crash("error", "ZeroDivisionError: division by zero", 4, "backward")
HALF_RIGHT = {"add": "passed", "reuse": "wrong"}


def noted(text):
    """A note that is just this text."""
    return (Note("not-code", text=text),)


def graded(srn, result, **changes):
    scores = {t: POINTS[t] * (verdict == "passed") for t, verdict in result.verdicts.items()}
    total = sum(scores.values())
    row = Row(srn, "graded", total, 10.0, raw_score=total, topic_scores=scores, result=result)
    return replace(row, **{"file": f"{srn}.py", "digest": "digest", **changes})


RIGHT = Result({"add": "passed", "reuse": "passed"}, advisories=("Remove your prints.",))
WRONG = Result(
    HALF_RIGHT, causes=(Cause("overwrites", ("stale",), EXAMPLE, ("reuse",)),), example=EXAMPLE
)
CRASHING = replace(EXAMPLE, differences=(), crash=CRASH)
CRASHES = Result(HALF_RIGHT, example=CRASHING, symptoms=(Symptom(("reuse",), CRASHING),))
ROWS = [
    Row("ABSENT", "missing", 0.0, 10.0),
    graded("BROKEN", Result(load_failure=CRASH), status="did-not-load"),
    graded("CRASHES", CRASHES),
    graded("LATE", RIGHT, score=9.0, penalty=1.0),
    graded(
        "OVERRIDDEN",
        Result(HALF_RIGHT),
        score=6.0,
        overridden=True,
        flagged=True,
        notes=noted("staff-only: the file has changed"),
    ),
    graded("RIGHT", RIGHT, name="Student One"),
    graded(
        "UNDECIDED", WRONG, status="needs-review", score=None, notes=noted("staff-only: two files")
    ),
    graded("WRONG", WRONG),
]
CLASS = Standings(
    LAB,
    POINTS,
    ROWS,
    ignored=[IgnoredFile("SampleTest.py", noted("the sample test"))],
    similar=[
        SimilarGroup(
            (SimilarFile("CRASHES", "digest", (4,)), SimilarFile("WRONG", "digest", (3, 4))),
            ("They share unusual code.",),
        )
    ],
)


def files_of(standings, source=SOURCE):
    def code_of(_digest):
        return StudentCode.of(source)

    files = OutputFiles().of(standings, standings.rows, code_of)
    similar = SimilarReport(standings.similar, None, {})
    return dict([*files, class_report(standings, code_of, similar)])


def class_of(size):
    rows = [replace(ROWS[n % len(ROWS)], srn=f"S{n:05}") for n in range(size)]
    return Standings(LAB, POINTS, rows)
