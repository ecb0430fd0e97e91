"""What the commands for a lab's author, and the smaller ones for a TA, say when they are done."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from leafgrade.model import Changes, LabInfo
from leafgrade.notes import Decision
from leafgrade.reports.notes import action, row_note
from leafgrade.reports.text import number


def demo_class_written(size: int, folder: Path) -> str:
    return f"Wrote {size} made-up submissions to {folder}."


def handout_written(skeleton: Path, solutions: Sequence[str]) -> Iterator[str]:
    yield f"Wrote {skeleton}, SampleTest.py and the handout. Give students that folder."
    if solutions:
        yield f"It also holds the solution to {' and '.join(solutions)}."


def lab_started(name: str, course: Path, files: Sequence[Path]) -> Iterator[str]:
    yield "The lab works as it is. Make it yours by editing:"
    yield from (f"  {path}" for path in files)
    yield f"Then check it with: leafgrade audit --lab {name} --course {course}"


def audit_begun(lab: LabInfo, seeds: int) -> str:
    return f"Auditing {lab.name} on {seeds} seeds."


def file_rewritten(path: Path) -> str:
    return f"Rewrote {path} from the reference."


def check_made(claim: str, problems: Sequence[str], details: Sequence[str]) -> Iterator[str]:
    yield f"{'FAIL  not so:' if problems else 'ok   '} {claim}"
    yield from (f"        {line}" for line in [*problems, *details])


def audit_ended(lab: LabInfo, sound: bool) -> str:
    return f"The lab {lab.name} {'can be' if sound else 'CANNOT yet be'} trusted."


def autograder_written(target: Path, lab: str, settings: Path | None, most: float) -> Iterator[str]:
    yield f"Wrote {target} for the lab {lab}, with {settings or 'the default settings'}."
    yield (
        f"Set the assignment's autograder points to {number(most)}. "
        "The zip holds the answers: upload it to Gradescope only."
    )


def decision_logged(decision: Decision, changes: Changes) -> Iterator[str]:
    yield f"Logged for {decision.srn}: {action(decision)}."
    concerned = {srn.upper() for srn in (decision.srn, *decision.owners)}
    for row in changes.standings.rows:
        if row.srn.upper() in concerned and row.score is None:
            yield f"{row.srn} still needs a decision. {row_note(row.srn, row.notes)}"
