"""The content of Gradescope's results.json."""

from collections.abc import Sequence
from typing import Any

from leafgrade.grading.samples import SampleResult
from leafgrade.intake.file import File
from leafgrade.model import LabInfo, Row, Standings
from leafgrade.reports.feedback import example_text, feedback_text
from leafgrade.reports.findings import verdict_words
from leafgrade.reports.notes import sentence
from leafgrade.reports.text import safe
from leafgrade.runtime.student_code import StudentCode
from leafgrade.settings import Settings

Json = dict[str, Any]

_LONGEST_OUTPUT = 20_000
_MOST_NAMED = 10
_EARLIER_STANDS = "If an earlier submission did better, its mark stands."


def unfinished() -> Json:
    return _undecided(
        "The autograder did not finish. That is no fault of your file. Submit again, and tell "
        "the course staff if you see this a second time."
    )


def no_single_solution(candidates: Sequence[File], files: Sequence[File], score: float) -> Json:
    """`score` is that of an earlier submission, if one stands."""
    for file in (file for file in candidates if file.kind == "refused"):
        return _undecided(f"{_name(file)} was not read: {file.reason}. Submit it again.", score)
    if len(candidates) > 1:
        names = ", ".join(map(_name, candidates[:_MOST_NAMED]))
        reason = f"Any of these could be your solution: {names}. Submit again with only one."
        return _undecided(reason, score)
    seen = [f"{_name(file)}: {file.reason}" for file in files[:_MOST_NAMED]]
    start = "There is no .py file or notebook to grade. Submit again with your solution."
    text = "\n".join([f"{start} {_EARLIER_STANDS}", *seen])
    return _results(score, "did-not-load", text, [_test("Your file", False, text, "visible")])


def other_lab(file: File, lab: str, score: float) -> Json:
    return _undecided(f"{_name(file)} answers the lab {lab}. Submit the one for this lab.", score)


def marked(
    lab: LabInfo,
    settings: Settings,
    row: Row,
    code: StudentCode,
    samples: Sequence[SampleResult],
    score: float,
    days_late: int,
) -> Json:
    """`score` is the row's, or that of an earlier submission which stands."""
    assert row.result
    shown = [_sample(number, sample, code) for number, sample in enumerate(samples, 1)]
    if row.result.version_needed:
        return _awaiting_review(score, row.result.version_needed, shown)
    feedback = feedback_text(Standings(lab, settings.points, [row]), row, code)
    lateness = _lateness(row, settings.late_percent(days_late))
    if row.result.load_failure:
        tests = [_test("Your file loads", False, feedback, "visible")]
        return _results(score, row.status, f"{row.srn} does not load. {lateness}", tests)
    tests = list(shown)
    for topic in lab.topics:
        verdict = row.result.verdicts[topic.id]
        told = f"{verdict_words(row.result, topic.id).capitalize()}. Rule: {topic.rule}"
        points = {"score": row.topic_scores[topic.id], "max_score": settings.points[topic.id]}
        tests.append(_test(topic.title, verdict == "passed", told, "after_published") | points)
    if score != row.score:
        feedback = f"An earlier submission did better, so its mark stands.\n\n{feedback}"
    tests.append(_test("Feedback", row.score == row.max_score, feedback, "after_published"))
    passed = sum(sample.outcome == "passed" for sample in samples)
    summary = (
        f"{row.srn} passes {passed} of {len(samples)} sample tests. The mark comes from hidden "
        f"tests, which show when the marks are published. {lateness}"
    )
    return _results(score, row.status, summary, tests)


def _lateness(row: Row, percent: float) -> str:
    """It is shown before the marks are published, so it holds none."""
    if row.has_note("late-penalty"):
        return (
            f"It is late, which costs {percent:g}% of the maximum mark. If "
            "an earlier submission did better, its mark stands."
        )
    notes = (note for note in row.notes if note.kind in ("late-waived", "lateness-unknown"))
    return " ".join(map(sentence, notes))


def _sample(number: int, sample: SampleResult, code: StudentCode) -> Json:
    output = {
        "passed": "",
        "failed": "It failed once, and passed when it was run again.",
        "does-not-load": "Not run, as the file does not load.",
        "skipped": "Not run, as an earlier sample ran out of time.",
    }[sample.outcome]
    if sample.example:
        output = example_text(sample.example, code)
        output += f"\n\nHint: {sample.hint}" if sample.hint else ""
    return _test(f"Sample {number}: {sample.name}", sample.outcome == "passed", output, "visible")


def _undecided(reason: str, score: float = 0) -> Json:
    """Gradescope demands a score, so all else says that this is not one."""
    text = f"NOT GRADED: the score is a placeholder, not your mark. {reason}"
    return _results(score, "needs-review", text, [_test("NOT GRADED", False, text, "visible")])


def _awaiting_review(score: float, review: str, samples: list[Json]) -> Json:
    """The reason may come from a hidden case, so only staff see it."""
    text = (
        "NOT GRADED: your file needs another version of Python or numpy than the autograder has. "
        "Course staff will set your mark, unless you mend it and submit again."
    )
    tests = [_test("NOT GRADED", False, text, "visible"), *samples]
    return _results(
        score, "needs-review", text, [*tests, _test("For staff", False, review, "hidden")]
    )


def _results(score: float, status: str, output: str, tests: list[Json]) -> Json:
    # Gradescope shows the total at once unless some test is hidden.
    if not any(test["visibility"] == "after_published" for test in tests):
        tests = [*tests, _test("Mark", False, f"The mark is {score:g}.", "after_published")]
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


def _name(file: File) -> str:
    return "/".join(file.names)[-200:]
