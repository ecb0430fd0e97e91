"""`leafgrade explain`: one file's mark, causes and smallest failing example."""

from pathlib import Path

from msgspec.structs import replace

from leafgrade import settings
from leafgrade.course.course import Course
from leafgrade.errors import UserError
from leafgrade.gradebook.store import Gradebook
from leafgrade.intake.one_file import read_one
from leafgrade.judge.examiner import Examiner
from leafgrade.judge.hypothesis_search import smallest_failure
from leafgrade.judge.runner import Runner
from leafgrade.judge.tries import attempts, last_concessions
from leafgrade.marks.standings import standings
from leafgrade.model import FailingExample, Result, Row, Status
from leafgrade.reports.feedback import example_text, feedback_text
from leafgrade.reports.text import safe
from leafgrade.sandbox.confinement import Confinement
from leafgrade.workflows.choose_lab import lab_of_files, usual_lab

TRIES = 150  # shared among the topics searched


def explain_file(
    path: Path, name: str | None, course: Path | None, out: Path | None, confinement: Confinement
) -> None:
    """By the lab and settings of the output folder `out`, or else by the lab's defaults."""
    source = read_one(path)
    if out:
        with Gradebook.open(out) as book:
            name, course = name or book.lab.name, course or book.course
    labs = Course(course)
    lab = labs.lab(name) if name else lab_of_files(labs, usual_lab(labs), [(path.name, source)])
    if other := lab.other_lab_of(source):
        raise UserError(f"{path} answers the lab {other}, not {lab.info.name}. Add --lab {other}.")
    rules, points = lab.info.rules, {topic.id: topic.points for topic in lab.info.topics}
    if out:
        chosen = settings.read(out / settings.FILE_NAME, lab.info)
        rules, points = chosen.rules, chosen.points
    with Runner(lab, rules, confinement) as runner, Runner(lab, rules, confinement) as spare:
        examiner = Examiner(runner)
        result = examiner.result(runner, source)
        found = None if result.load_failure else _search(examiner, runner, spare, source, result)
    if found and result.lost:
        examples = filter(None, [found, result.example])
        result = replace(result, example=min(examples, key=lambda example: example.size))
    scores = result.topic_scores(points)
    status: Status = "did-not-load" if result.load_failure else "graded"
    row = Row(path.name, status, sum(scores.values()), sum(points.values()), topic_scores=scores)
    print(feedback_text(lab.info, points, replace(row, result=result), source))
    if result.version_needed:
        print(safe(f"In a class, this file would wait for review. {result.version_needed}"))
    if found and not result.lost:
        print("The marks stand, but a wider search found a case that fails:\n")
        print(example_text(found, source))


def _search(
    examiner: Examiner, runner: Runner, spare: Runner, source: bytes, result: Result
) -> FailingExample | None:
    topics = result.lost or list(result.verdicts)
    if result.example and result.example.crash and result.example.crash.verdict != "error":
        return None  # each try would wait out a limit
    made = attempts(runner, source, {topic: examiner.topics[topic] for topic in topics})
    for topic in topics:
        with runner.session(source, last_concessions(made, topic)) as session:
            if found := smallest_failure(spare, session, topic, max(TRIES // len(topics), 15)):
                return found
    return None


def explain_mark(srn: str, out: Path, confinement: Confinement) -> None:
    """For a dispute: the student's feedback, then the graded cases that they cannot see."""
    with Gradebook.open(out) as book:
        current = standings(book, book.read_settings())
        row = next((row for row in current.rows if row.srn.upper() == srn.upper()), None)
        if row is None:
            raise UserError(f"{srn} is neither a file nor a row of {out / 'marks.csv'}.")
        source = book.source(row.digest) if row.digest else b""
        lab, rules = Course(book.course).lab(book.lab.name), book.assignment.rules
    print(feedback_text(current.lab, current.points, row, source))
    print(safe(f"Note for staff: {row.note}\n" if row.note else ""), end="")
    if not (row.result and row.result.lost):
        return
    print("\nFOR STAFF ONLY: these are graded cases. Do not pass them on.")
    with Runner(lab, rules, confinement) as runner:
        examiner = Examiner(runner)
        for topic in [topic for topic in lab.info.topics if topic.id in row.result.lost]:
            failure = examiner.graded_failure(runner, source, topic.id)
            print(f"\n== {topic.title}")
            print(example_text(failure, source) if failure else "Run by itself, this topic passes.")
