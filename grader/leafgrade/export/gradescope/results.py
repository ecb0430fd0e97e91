"""The content of results.json."""

from typing import Any

from leafgrade.export.gradescope.samples import Sample
from leafgrade.model import VERDICT_WORDS, LabInfo, Row
from leafgrade.reports.feedback import feedback_text
from leafgrade.reports.text import safe

Json = dict[str, Any]

_LONGEST_OUTPUT = 20_000


def unfinished() -> Json:
    return undecided(
        "The autograder did not finish. That is no fault of your file. Submit again, and tell "
        "the course staff if you see this a second time."
    )


def undecided(reason: str) -> Json:
    """Gradescope demands a score, so all else says that this 0 is not one."""
    text = f"NOT GRADED: the 0 is a placeholder, not your mark. {reason}"
    return _results(0, "needs-review", text, [_test("NOT GRADED", False, text, "visible")])


def nothing_to_grade(reason: str) -> Json:
    return _results(0, "did-not-load", reason, [_test("Your file", False, reason, "visible")])


def marked(
    lab: LabInfo,
    points: dict[str, float],
    row: Row,
    source: bytes,
    samples: list[Sample],
    lateness: str,
) -> Json:
    assert row.result and row.score is not None
    feedback = feedback_text(lab, points, row, source)
    if row.result.version_needed:
        return _awaiting_review(row.score, row.result.version_needed, samples)
    if row.result.load_failure:
        tests = [_test("Your file loads", False, feedback, "visible")]
        return _results(row.score, row.status, f"{row.file} does not load. {lateness}", tests)
    tests = [_test(name, not failure, failure, "visible") for name, failure in samples]
    for topic in lab.topics:
        verdict = row.result.verdicts[topic.id]
        told = f"{VERDICT_WORDS[verdict].capitalize()}. Rule: {topic.rule}"
        test = _test(topic.title, verdict == "passed", told, "after_published")
        tests.append(test | {"score": row.topic_scores[topic.id], "max_score": points[topic.id]})
    tests.append(_test("Feedback", row.score == row.max_score, feedback, "after_published"))
    passed = sum(not failure for _, failure in samples)
    summary = (
        f"{row.file} passes {passed} of {len(samples)} sample tests. The mark comes from hidden "
        f"tests, which show when the marks are published. {lateness}"
    )
    return _results(row.score, row.status, summary, tests)


def _awaiting_review(score: float, review: str, samples: list[Sample]) -> Json:
    """The reason may come from a hidden case, so only staff see it."""
    text = (
        "NOT GRADED: your file needs another version of Python or numpy than the autograder has. "
        "Course staff will set your mark, unless you mend it and submit again."
    )
    tests = [_test("NOT GRADED", False, text, "visible")]
    tests += [_test(name, not failure, failure, "visible") for name, failure in samples]
    tests.append(_test("For staff", False, review, "hidden"))
    return _results(score, "needs-review", text, tests)


def _results(score: float, status: str, output: str, tests: list[Json]) -> Json:
    return {
        "score": score,
        "output": safe(output.strip()),
        "output_format": "text",  # the default renders HTML
        "stdout_visibility": "hidden",
        "extra_data": {"status": status},
        "tests": tests,
    }


def _test(name: str, passed: bool, output: str, visibility: str) -> Json:
    return {
        "name": name,
        "status": "passed" if passed else "failed",
        "output": safe(output[:_LONGEST_OUTPUT]),
        "output_format": "text",
        "visibility": visibility,
    }
